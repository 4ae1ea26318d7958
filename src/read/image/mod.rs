//! From a container image to its files and its launch. Nothing in it is run, or written under its own name.

mod archive;
mod digest;
mod layer;
mod manifests;
mod merged;
mod meter;
mod options;
mod packing;

pub(crate) use self::archive::is_tar;
#[cfg(any(test, fuzzing))]
pub(crate) use self::archive::lay_over;
pub(crate) use self::merged::Image;
pub(crate) use self::meter::{Meter, Progress};
pub use self::options::ImageOptions;
pub(crate) use self::packing::Packing;
