//! Where an input comes from.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::typed;
use crate::error::Result;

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
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::StandardInput => None,
        }
    }
}

/// An input that is read once, from its start to its end. It displays as its name.
pub(crate) trait Stream: fmt::Display {
    /// Opens the input for `read`, and names it in any error.
    fn stream<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T>;
}

impl Stream for Source {
    fn stream<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let result = match self {
            Self::File(path) => typed::open(path).and_then(|mut file| read(&mut file)),
            Self::StandardInput => read(&mut io::stdin().lock()),
        };
        result.map_err(|error| error.at(self))
    }
}
