//! `aotscope test`: small cases for a rule, each with its selection in a `.snap` file beside it.

mod error;
mod file;
mod snap;
mod tested;
mod text;

pub(crate) use self::error::BadCase;
#[cfg(test)]
pub(crate) use self::file::CaseFile;
pub(crate) use self::file::ENDING;
pub(crate) use self::tested::{Tested, TestedCases};
