//! The size of code, in words.

use std::fmt;

use crate::output::bytes;
use crate::select::code_size::CodeSize;

pub(crate) const ABOUT_ESTIMATES: &str = "~ marks an estimate of the machine code, whose totals were within 25% on five programs. The cache grows by more.";

impl fmt::Display for CodeSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_estimate { "~" } else { "" }, bytes(self.bytes))
    }
}
