//! Opens whatever stands for a cache. The content decides what it is, never the name.

use std::fmt;
use std::path::{Path, PathBuf};

use super::bytes::{self, Bytes};
use super::content::Content;
use crate::error::{Error, Result};
use crate::model::training::{Section, Sections, Training};
use crate::read::cache::{self as archive, Header, Info, Layout};
use crate::read::text;

const MAX_REPEATED_PER_BYTE: u64 = 64;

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
        let read =
            || decode(&Bytes::open(self, layout)?, layout, &wanted.iter().copied().collect());
        read().map_err(|error| error.at(self))
    }

    /// As `training`, but a snapshot that lacks a section is an error.
    pub fn training_with(&self, layout: Option<&Layout>, needed: &[Section]) -> Result<Training> {
        let training = self.training(layout, needed)?;
        training.require(needed).map_err(|error| error.at(self))?;
        Ok(training)
    }

    pub fn info(&self, layout: Option<&Layout>, verify: bool) -> Result<Info> {
        let read = || {
            let bytes = Bytes::open(self, layout)?;
            match Content::of(&bytes)? {
                Content::Archive => Ok(archive::describe(&bytes, layout, verify)?),
                Content::Snapshot => Err(Error::new(
                    "a snapshot has no header to describe. Give `info` the cache, or try `summary`",
                )),
            }
        };
        read().map_err(|error| error.at(self))
    }
}

pub(crate) fn decode(bytes: &[u8], layout: Option<&Layout>, wanted: &Sections) -> Result<Training> {
    let training = match Content::of(bytes)? {
        Content::Archive => archive::read_training(bytes, &Header::parse(bytes, layout)?, wanted)?,
        Content::Snapshot if bytes.len() as u64 > bytes::MAX_SNAPSHOT_BYTES => {
            return Err(text::too_large(bytes::MAX_SNAPSHOT_BYTES));
        }
        Content::Snapshot => Training::from_snapshot(&text::decode(bytes)?)?,
    };
    refuse_amplification(&training, bytes.len()).map(|()| training)
}

/// Reports repeat a method's name for each of its sizes and calls, where the input has it once.
fn refuse_amplification(training: &Training, input_size: usize) -> Result<()> {
    let repeated = training.methods.iter().map(|method| {
        let calls = method.profile.as_ref().map_or(0, |profile| profile.calls.len());
        method.name().len() as u64 * (method.inline_sizes.len() + calls) as u64
    });
    if repeated.sum::<u64>() > MAX_REPEATED_PER_BYTE * input_size as u64 {
        return Err(Error::new(
            "its names are so long that a report would be out of all proportion to it. No JVM writes such a file",
        ));
    }
    Ok(())
}

impl Training {
    /// Reads an AOT cache, an AOT configuration or a snapshot, gzipped or not.
    ///
    /// A cache is mapped into memory during the call, and must not be changed until it returns.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, holds no training data or comes from an unknown JVM.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Source::File(path.as_ref().into()).training(None, &[Section::InlineSizes])
    }
}
