//! Reads the samples of a flight recording, two chunks at a time.
//!
//! The `jfrs` crate keeps every constant of a chunk in memory, and can abort on a damaged size.

mod chunk;
mod file;
pub(crate) mod samples;
mod schema;
mod tally;
mod values;

#[cfg(feature = "web")]
pub(crate) use self::file::MAGIC;
