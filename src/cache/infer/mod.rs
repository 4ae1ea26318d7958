//! Works out a layout from the file alone.
//!
//! `header`, `stream` and `kinds` find the way to the records. From there, `search` gives each field
//! the only value that its probe accepts.

mod contents;
mod header;
mod kinds;
mod nearest;
mod opcodes;
mod search;
mod stream;
#[cfg(test)]
mod tests;

pub(crate) use self::header::infer_header;
pub(crate) use self::search::infer_layout;
