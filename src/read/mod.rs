//! From bytes to the model. It is the only floor that opens an input.

pub(crate) mod bytes;
pub(crate) mod cache;
mod content;
pub(crate) mod expectations;
pub(crate) mod log;
mod rule;
pub(crate) mod snapshot;
pub(crate) mod source;
pub(crate) mod text;

pub(crate) use self::source::Source;
