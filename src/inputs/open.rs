//! The library's ways to open a cache.

use std::path::Path;

#[cfg(not(feature = "doctor"))]
use super::plain_file::{Deployment, ImageOptions};
use crate::cache::{Cache, Input, Layout};
#[cfg(feature = "doctor")]
use crate::deployment::{Deployment, ImageOptions};
use crate::error::Result;
use crate::files::Source;

impl Input {
    pub(super) fn open(source: &Source, layout: Option<&Layout>) -> Result<Self> {
        Deployment::of_source(source, layout, &ImageOptions::default())?.into_input()
    }
}

impl Cache {
    /// Opens a file, gzipped or not. Of a container image or a jpackage folder, it opens the cache inside,
    /// with the feature `doctor`.
    ///
    /// A plain file is mapped into memory, and must not be changed while the `Cache` lives.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is no cache, or has a header that is cut short or damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_file(path.as_ref(), None)
    }

    /// As [`open`](Self::open), by a layout of your own.
    ///
    /// # Errors
    ///
    /// As for `open`, or if the header is not the one that the layout describes.
    pub fn open_with_layout(path: impl AsRef<Path>, layout: &Layout) -> Result<Self> {
        Self::from_file(path.as_ref(), Some(layout))
    }

    /// Takes the bytes of a file, gzipped or not.
    ///
    /// # Errors
    ///
    /// If they are no cache, or have a header that is cut short or damaged.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::of_extent(bytes.into(), None)
    }

    /// As [`from_bytes`](Self::from_bytes), by a layout of your own.
    ///
    /// # Errors
    ///
    /// As for `from_bytes`, or if the header is not the one that the layout describes.
    pub fn from_bytes_with_layout(bytes: Vec<u8>, layout: &Layout) -> Result<Self> {
        Self::of_extent(bytes.into(), Some(layout))
    }

    fn from_file(path: &Path, layout: Option<&Layout>) -> Result<Self> {
        Input::open(&Source::File(path.into()), layout)?.into_cache()
    }
}
