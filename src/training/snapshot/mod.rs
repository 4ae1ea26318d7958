//! The training data as a versioned JSON document, written by `snapshot` or by hand.

pub(crate) mod document;
mod error;
mod read;
pub(crate) mod record;
mod write;
