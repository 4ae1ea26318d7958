//! Plain data without addresses. Every other floor knows it, and it knows none of them.

pub(crate) mod acceptance;
pub(crate) mod class;
pub(crate) mod contents;
pub(crate) mod expectations;
pub(crate) mod file;
pub(crate) mod finding_kind;
pub(crate) mod info;
pub(crate) mod jvm;
pub(crate) mod limits;
pub(crate) mod name;
pub(crate) mod pattern;
pub(crate) mod printable;
pub(crate) mod production;
pub(crate) mod rule;
pub(crate) mod share;
pub(crate) mod snapshot;
pub(crate) mod sources;
pub(crate) mod thresholds;
pub(crate) mod tolerance;
pub(crate) mod training;
pub(crate) mod typed;
