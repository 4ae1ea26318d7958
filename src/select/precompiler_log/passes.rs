//! What a real precompiler logged while it assembled a cache.

use crate::select::rule::CodeLevel;

/// The passes in the log of a Leyden premain or JEP 544 build.
#[derive(Debug, Clone)]
pub struct PrecompilerLog {
    pub(crate) passes: Vec<LoggedPass>,
}

#[derive(Debug, Clone)]
pub(crate) struct LoggedPass {
    pub level: CodeLevel,
    /// Failed compiles included, as they were selected too.
    pub total: usize,
    pub failed: usize,
    /// Spelled `int java.lang.String.length()`, in order. `None` if the log has only totals.
    pub methods: Option<Vec<String>>,
}
