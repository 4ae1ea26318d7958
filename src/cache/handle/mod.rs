//! `Cache`: a file that is opened once, and decoded part by part.

mod cache;
mod content;
mod fit;
pub(crate) mod input;
mod needs;
mod run;
mod strings;

pub use self::cache::Cache;
pub(crate) use self::content::Content;
#[cfg(any(test, fuzzing))]
pub(crate) use self::fit::likeliest_header;
