//! Opens whatever stands for a cache. The content decides what it is, never the name.

use std::fmt;
use std::path::{Path, PathBuf};

use super::bytes::{self, Bytes};
use super::cache::{Cache, Layout};
use super::content::Content;
use super::text;
use crate::error::{Error, ErrorKind, Result};
use crate::model::training::{Fact, MethodName, Section, Training};

const MAX_REPEATED_PER_BYTE: u64 = 64;
/// A class file's limit on a class's name, a method's name and a descriptor.
const MAX_SYMBOL_BYTES: usize = 0xffff;
/// Room for the longest name at every call that a method has room for, in a file of any size.
pub(super) const MAX_REPEATED_FOR_REAL_NAMES: u64 = 2 << 30;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Source {
    File(PathBuf),
    StandardInput,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::StandardInput => f.write_str("standard input"),
        }
    }
}

impl Source {
    /// Decodes the `wanted` sections of a cache. A snapshot gives the ones that it holds.
    pub fn training(&self, layout: Option<&Layout>, wanted: &[Section]) -> Result<Training> {
        self.open(layout)?.read(|cache| cache.available_training(wanted))
    }

    pub fn open(&self, layout: Option<&Layout>) -> Result<Input> {
        let input = Bytes::open(self, layout).and_then(|bytes| Input::new(bytes, layout));
        Ok(match input.map_err(|error| error.at(self))? {
            Input::Cache(cache) => Input::Cache(Box::new(cache.named_as(self))),
            snapshot => snapshot,
        })
    }

    /// As `training`, but a snapshot that lacks a section is an error.
    pub fn training_with(&self, layout: Option<&Layout>, needed: &[Section]) -> Result<Training> {
        let training = self.training(layout, needed)?;
        training.require(needed).map_err(|error| error.at(self))?;
        Ok(training)
    }
}

/// An opened input. A snapshot is parsed at once, and a cache as its parts are asked for.
pub(crate) enum Input {
    Cache(Box<Cache>),
    Snapshot(Box<Training>),
}

impl Input {
    pub fn new(bytes: Bytes, layout: Option<&Layout>) -> Result<Self> {
        match Content::of(&bytes)? {
            Content::Archive => Ok(Self::Cache(Box::new(Cache::new(bytes, layout)?))),
            Content::Snapshot if bytes.len() as u64 > bytes::MAX_SNAPSHOT_BYTES => {
                Err(text::too_large(bytes::MAX_SNAPSHOT_BYTES))
            }
            Content::Snapshot => {
                let training = Training::from_snapshot(&text::decode(&bytes)?)?;
                refuse_amplification(&training, bytes.len())?;
                Ok(Self::Snapshot(Box::new(training)))
            }
        }
    }

    /// What `of_cache` decodes, or all that a snapshot holds.
    pub fn read(self, of_cache: impl FnOnce(&Cache) -> Result<Training>) -> Result<Training> {
        match self {
            Self::Cache(cache) => of_cache(&cache),
            Self::Snapshot(training) => Ok(*training),
        }
    }

    /// An error for a snapshot.
    pub fn cache(&self) -> Result<&Cache> {
        match self {
            Self::Cache(cache) => Ok(cache),
            Self::Snapshot(_) => Err(Error::snapshot_has_no_header()),
        }
    }
}

/// Reports repeat a method's name for each of its sizes and calls, where the input has it once.
pub(super) fn refuse_amplification(training: &Training, input_size: usize) -> Result<()> {
    let repeated = training.methods.iter().map(|method| {
        let calls = method.profile.as_ref().map_or(0, |profile| profile.calls.len());
        method.name().len() as u64 * (method.inline_sizes.len() + calls) as u64
    });
    let could_be_real = |name: &MethodName| {
        let parts = || [name.class(), name.simple_name(), name.descriptor()];
        name.as_str().len() <= MAX_SYMBOL_BYTES
            || parts().iter().all(|part| part.len() <= MAX_SYMBOL_BYTES)
    };
    let are_real = training.methods.iter().all(|method| could_be_real(&method.name));
    let limit = MAX_REPEATED_PER_BYTE * input_size as u64
        + if are_real { MAX_REPEATED_FOR_REAL_NAMES } else { 0 };
    if repeated.sum::<u64>() > limit {
        return Err(Error::new(
            ErrorKind::TooLarge,
            "its names are so long that a report would be out of all proportion to it. No JVM writes such a file",
        ));
    }
    Ok(())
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
        let training = source.training(None, Section::DEFAULT)?;
        // A rule that asks for counts could not say that they are missing.
        training.require_facts(&[Fact::Counts]).map_err(|error| error.at(source))?;
        Ok(training)
    }

    /// As [`open`](Self::open), with these sections. For a layout of your own, use [`Cache`].
    ///
    /// # Errors
    ///
    /// As for `open`, or if the file is a snapshot that lacks one of them.
    pub fn open_with_sections(path: impl AsRef<Path>, sections: &[Section]) -> Result<Self> {
        Source::File(path.as_ref().into()).training_with(None, sections)
    }
}
