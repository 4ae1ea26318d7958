//! From bytes to the model. It is the only floor that opens an input.

pub(crate) mod bytes;
pub(crate) mod cache;
mod content;
mod expectations;
pub(crate) mod launch;
mod log;
mod rule;
mod snapshot;
pub(crate) mod source;
pub(crate) mod text;

pub use self::expectations::CheckOptions;
pub use self::launch::Site;
pub(crate) use self::source::Source;
