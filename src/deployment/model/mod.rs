//! A launch as plain data, for `doctor` to compare with what a cache requires.

pub(crate) mod examination;
pub(crate) mod jars;
pub(crate) mod launch;
pub(crate) mod launchers;
pub(crate) mod option;
pub(crate) mod trials;
pub(crate) mod word;
