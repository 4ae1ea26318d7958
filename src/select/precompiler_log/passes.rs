//! What a real precompiler logged while it assembled a cache.

use crate::training::CodeLevel;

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
    /// In order, spelled `int java.lang.String.length()` or as in a record. `None` if the log has only totals.
    /// JEP 544 lists no method that it turns down before it compiles, so they can be fewer than the total.
    pub methods: Option<Vec<String>>,
}

impl LoggedPass {
    /// The failed methods that it does not name.
    pub fn unlisted(&self) -> usize {
        self.methods.as_ref().map_or(0, |listed| self.total.saturating_sub(listed.len()))
    }
}
