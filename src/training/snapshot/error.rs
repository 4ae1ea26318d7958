//! What is wrong with a snapshot.

use crate::error::Cause;

/// A mistake in the document.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadSnapshot {
    #[error("not a valid snapshot: {0}")]
    Json(String),
    #[error("it holds {0}, which `sections` does not list. Add it there")]
    UnlistedSection(String),
    #[error("the bytes in its `contents` do not add up")]
    ContentsDoNotAddUp,
    #[error("{method} has two records for the {loader} loader. Keep one")]
    TwoRecords { method: String, loader: String },
    #[error("the record of {0} contradicts itself: {1}")]
    Record(String, Contradiction),
}

impl Cause for BadSnapshot {}

/// How a record disagrees with itself. The numbers are tiers.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Contradiction {
    #[error("levels_seen has 0, which is no compile")]
    SeenAtTierZero,
    #[error("a compile is of tier 1 to 4, not 0")]
    CompiledAtTierZero,
    #[error("highest_top_level is {stated}, but its compiles reach {reached}")]
    TopLevel { stated: u8, reached: u8 },
    #[error("highest_level is {stated}, but its compiles and levels_seen reach {reached}")]
    HighestLevel { stated: u8, reached: u8 },
    #[error("it has a tier {0} compile, which levels_seen lacks")]
    UnseenCompile(u8),
    #[error("it has two tier {0} compiles, and only the last is kept")]
    TwoCompiles(u8),
    #[error("inline_sizes and dependencies belong to a tier 4 compile, and it has none")]
    ListsWithoutC2,
    #[error("its stored_code has one level twice")]
    CodeTwice,
    #[error("it has bytecodes, and is native or abstract")]
    CodeWithoutBody,
}
