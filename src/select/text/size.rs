//! The size of code, in words.

use std::fmt;

use crate::output::bytes;
use crate::select::code_size::CodeSize;

pub(crate) const ESTIMATE_MARK: &str = "~ marks an estimate.";

impl fmt::Display for CodeSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_estimate { "~" } else { "" }, bytes(self.bytes))
    }
}
