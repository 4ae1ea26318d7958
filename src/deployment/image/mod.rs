//! From a container image to its files and its launch. Nothing in it is run, or written under its own name.

pub(crate) mod access;
pub(crate) mod archive;
mod digest;
mod layer;
mod manifests;
mod merged;
pub(crate) mod options;
pub(crate) mod tree;

pub(crate) use self::merged::Image;
