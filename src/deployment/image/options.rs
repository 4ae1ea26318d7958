//! Which image of an archive to read, and which cache in it.

use crate::files::Progress;

/// Chooses where an archive has several images, or an image several caches.
#[derive(Debug, Clone, Default)]
pub struct ImageOptions {
    pub(crate) platform: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) cache: Option<String>,
    pub(crate) show_progress: Option<fn(Progress)>,
}

impl ImageOptions {
    /// Takes the image for this platform, such as `linux/arm64`.
    #[must_use]
    pub fn with_platform(self, platform: &str) -> Self {
        Self { platform: Some(platform.into()), ..self }
    }

    /// Takes the image with this name, such as `shop:1.2`.
    #[must_use]
    pub fn with_tag(self, tag: &str) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    /// Takes the cache at this path inside the image, whichever its launch names.
    #[must_use]
    pub fn with_cache(self, path: &str) -> Self {
        Self { cache: Some(path.into()), ..self }
    }
}
