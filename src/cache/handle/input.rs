//! A cache or a snapshot. The content decides what it is, never the name.

use std::fmt;

use super::cache::Cache;
use super::content::Content;
use crate::cache::error::NotACache;
use crate::cache::layout::Layout;
use crate::error::{Error, Result};
use crate::files::{BadFile, Bytes, Extent, Opened, Source, typed};
use crate::training::{Training, Wanted, refuse_amplification};

/// An opened cache or snapshot. Its errors name its source.
pub(crate) enum Input {
    Cache(Box<Cache>),
    Snapshot(Bytes, Source),
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cache(cache) => cache.fmt(f),
            Self::Snapshot(_, source) => f.debug_tuple("Snapshot").field(source).finish(),
        }
    }
}

impl Input {
    pub fn new(bytes: Bytes, source: &Source, layout: Option<&Layout>) -> Result<Self> {
        Ok(match Content::of(&bytes)? {
            Content::Archive => Self::Cache(Box::new(Cache::new(bytes, layout)?.named_as(source))),
            Content::Snapshot => Self::Snapshot(bytes, source.clone()),
        })
    }

    /// For a file that has no path, as in a browser.
    #[cfg(feature = "web")]
    pub fn of_stream(file: &impl crate::files::Stream) -> Result<Self> {
        file.stream(|bytes| {
            let limit = |head: &[u8]| Content::stream_limit(head, None);
            match Opened::of_stream(bytes, None, limit)? {
                Opened::Bytes(bytes) => {
                    Self::new(bytes, &Source::File(file.to_string().into()), None)
                }
                Opened::Archive(_) => Err(NotACache::Unknown.into()),
            }
        })
    }

    pub fn read(&self, wanted: Wanted<'_>) -> Result<Training> {
        match self {
            Self::Cache(cache) => cache.read(wanted),
            Self::Snapshot(bytes, source) => snapshot(bytes, wanted).map_err(|it| it.at(source)),
        }
    }

    pub fn into_cache(self) -> Result<Cache> {
        match self {
            Self::Cache(cache) => Ok(*cache),
            Self::Snapshot(_, source) => Err(Error::new(NotACache::Snapshot).at(source)),
        }
    }

    /// For what only a cache can tell.
    pub fn cache(&self) -> Result<&Cache> {
        match self {
            Self::Cache(cache) => Ok(cache),
            Self::Snapshot(_, source) => Err(Error::new(NotACache::Snapshot).at(source)),
        }
    }
}

impl Cache {
    /// Gzipped or not.
    pub(crate) fn of_extent(file: Extent, layout: Option<&Layout>) -> Result<Self> {
        let limit = |head: &[u8]| Content::stream_limit(head, layout);
        match Opened::of_extent(file, None, limit)? {
            Opened::Bytes(bytes) => Self::new(bytes, layout),
            Opened::Archive(_) => Err(NotACache::Unknown.into()),
        }
    }
}

fn snapshot(bytes: &[u8], wanted: Wanted<'_>) -> Result<Training> {
    if bytes.len() as u64 > Content::MAX_SNAPSHOT_BYTES {
        return Err(BadFile::TooLarge(Content::MAX_SNAPSHOT_BYTES).into());
    }
    let training = Training::from_snapshot(&typed::decode(bytes)?)?;
    refuse_amplification(&training, bytes.len())?;
    training.require(wanted.required)?;
    Ok(training)
}
