//! What the search for one kind of problem returns.

use serde::Serialize;

use crate::training::{Call, Method, MethodName};

pub(super) struct Found<'t, Evidence> {
    pub method: &'t Method,
    pub site: Option<Site<'t>>,
    pub evidence: Evidence,
}

/// A call instruction.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Site<'t> {
    pub(crate) bci: u16,
    pub(crate) line: Option<u16>,
    pub(crate) callee: &'t MethodName,
}

impl<'t> From<&'t Call> for Site<'t> {
    fn from(call: &'t Call) -> Self {
        Self { bci: call.bci, line: call.line, callee: &call.callee }
    }
}
