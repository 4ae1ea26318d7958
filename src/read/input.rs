//! Opens whatever stands for a cache. The content decides what it is, never the name.

use std::path::Path;

use super::amplification::refuse_amplification;
use super::bytes::Bytes;
use super::cache::{Cache, Content, Layout};
use super::source::Source;
use super::text;
use crate::error::{Error, Limit, NotACache, Result};
use crate::model::{Fact, Section, Training, Wanted};

/// An opened cache or snapshot. Its errors name its source.
pub(crate) enum Input {
    Cache(Box<Cache>),
    Snapshot(Bytes, Source),
}

impl Input {
    pub fn open(source: &Source, layout: Option<&Layout>) -> Result<Self> {
        let bytes = Bytes::open(source, |head| Content::stream_limit(head, layout));
        bytes.and_then(|bytes| Self::new(bytes, source, layout)).map_err(|error| error.at(source))
    }

    pub fn new(bytes: Bytes, source: &Source, layout: Option<&Layout>) -> Result<Self> {
        Ok(match Content::of(&bytes)? {
            Content::Archive => Self::Cache(Box::new(Cache::new(bytes, layout)?.named_as(source))),
            Content::Snapshot => Self::Snapshot(bytes, source.clone()),
        })
    }

    pub fn read(&self, wanted: Wanted<'_>) -> Result<Training> {
        match self {
            Self::Cache(cache) => cache.read(wanted),
            Self::Snapshot(bytes, source) => snapshot(bytes, wanted).map_err(|it| it.at(source)),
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

fn snapshot(bytes: &[u8], wanted: Wanted<'_>) -> Result<Training> {
    if bytes.len() as u64 > Content::MAX_SNAPSHOT_BYTES {
        return Err(Limit::File(Content::MAX_SNAPSHOT_BYTES).into());
    }
    let training = Training::from_snapshot(&text::decode(bytes)?)?;
    refuse_amplification(&training, bytes.len())?;
    training.require(wanted.required)?;
    Ok(training)
}

impl Training {
    /// Reads an AOT cache, an AOT configuration or a snapshot, gzipped or not. Of a cache's optional
    /// sections, it decodes the inline sizes and the sources.
    ///
    /// A cache is mapped into memory during the call, and must not be changed until it returns.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, holds no training data or comes from a JVM whose layout
    /// cannot be inferred as far as its counts.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = Source::File(path.as_ref().into());
        let training = Input::open(&source, None)?.read(Wanted::optional(Section::DEFAULT))?;
        training.require_facts(&[Fact::Counts]).map_err(|error| error.at(source))?;
        Ok(training)
    }

    /// As [`open`](Self::open), with these sections. For a layout of your own, use [`Cache`].
    ///
    /// # Errors
    ///
    /// As for `open`, or if the file is a snapshot that lacks one of them.
    pub fn open_with_sections(path: impl AsRef<Path>, sections: &[Section]) -> Result<Self> {
        Input::open(&Source::File(path.as_ref().into()), None)?.read(Wanted::required(sections))
    }
}
