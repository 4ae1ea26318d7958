//! Why a selection cannot be compared.

use crate::error::{Cause, ErrorKind};

/// A snapshot holds too few of the methods.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Narrowed {
    #[error("nothing was compared: no trained method lies within what both sides were narrowed to")]
    NothingCompared,
    #[error(
        "the precompiler selects from every training record, and this snapshot was narrowed to some of the methods"
    )]
    ForPasses,
    #[error(
        "a budget is shared by all methods, and this snapshot was narrowed to some of them. Use the cache, or a whole snapshot"
    )]
    ForBudget,
}

impl Cause for Narrowed {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Unavailable
    }
}

/// What is wrong with the log of an assembly.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadPrecompilerLog {
    #[error(
        "no line reports a pass, such as \"AOT Compilation for level 2 finished\". Only a Leyden premain or JEP 544 build has a precompiler: assemble with -Xlog:aot+compilation=debug, or on an old build -Xlog:precompile"
    )]
    NoPass,
    #[error("the log ends in the middle of a pass. Give the whole of it")]
    EndsInPass,
    #[error(
        "the pass for level {level} has a total of {total}, and the log lists {listed} of its methods. Give the whole log of one assembly"
    )]
    PartOfPass { level: u8, listed: usize, total: usize },
    #[error("a pass is for level `{0}`, which is not known")]
    UnknownLevel(String),
}

impl Cause for BadPrecompilerLog {}
