//! What is wrong with a case, or with the place where cases were sought.

use crate::error::Cause;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadCase {
    #[error("this folder has no file called NAME.case.toml, and nor has any below it")]
    NoneInFolder,
    #[error("the name of a case ends in .case.toml")]
    OtherName,
    #[error("a case needs a `cache`, or [[method]] tables")]
    NoMethods,
    #[error("`cache` gives the methods, so a [[method]] has only `method` and `expect`: {0}")]
    RecordBesideCache(String),
    #[error("`only` chooses among the methods of a `cache`, and this case has none")]
    OnlyWithoutCache,
    #[error("{0}")]
    Table(String),
}

impl Cause for BadCase {}
