//! From bytes to the model. It is the only floor that opens an input.

mod amplification;
pub(crate) mod bytes;
pub(crate) mod cache;
mod deployment;
mod expectations;
pub(crate) mod image;
mod input;
pub(crate) mod launch;
mod log;
pub(crate) mod manifest;
mod open;
pub(crate) mod opened;
mod recording;
mod rule;
mod search;
mod snapshot;
#[cfg(feature = "web")]
mod sorting;
mod source;
pub(crate) mod system;
pub(crate) mod text;
mod threads;

pub use self::deployment::Deployment;
pub use self::expectations::CheckOptions;
pub(crate) use self::input::Input;
#[cfg(feature = "web")]
pub(crate) use self::sorting::FileRole;
pub(crate) use self::source::Source;
#[cfg(feature = "web")]
pub(crate) use self::source::Stream;
