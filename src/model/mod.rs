//! Plain data without addresses, and the definitions of the words that the other floors use.

pub(crate) mod file;
pub(crate) mod pattern;
pub(crate) mod printable;
pub(crate) mod rule;
pub(crate) mod thresholds;
pub(crate) mod training;
pub(crate) mod typed;
