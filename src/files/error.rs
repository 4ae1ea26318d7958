//! Why a file cannot be opened, unpacked or parsed.

use std::io;

use crate::error::{Cause, Error, ErrorKind};

/// Sizes are in bytes.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadFile {
    #[error("this is a folder. Name a file in it")]
    Folder,
    #[error("no such file. Check the path")]
    Missing,
    #[error("cannot be read: {0}")]
    Unreadable(#[source] io::Error),
    #[error(
        "out of memory. Gzip and standard input are held in memory, and a plain file is mapped into it. Allow more memory"
    )]
    Memory,
    #[error("larger than the limit of {} MiB for this kind of file", .0 >> 20)]
    TooLarge(u64),
    #[error("the image unpacks to more than the limit of {} GiB", .0 >> 30)]
    Unpacked(u64),
    #[error("the image unpacks to more than the limit of 1 GiB plus {0} times its stored size")]
    PackingRatio(u64),
    /// With the name of the compression.
    #[error("the {0} data is cut short or damaged ({1}). Copy the file again")]
    Packed(&'static str, #[source] io::Error),
    #[cfg(not(feature = "zstd"))]
    #[error("it is packed with zstd, and aotscope was built without its feature `zstd`")]
    Zstd,
    #[error(
        "it is a tar archive, such as a container image. This page cannot open one, but the command can"
    )]
    ImageInBrowser,
    #[error(
        "its files cannot be kept in a temporary file ({0}). Set TMPDIR to a folder with room for the unpacked image"
    )]
    NoTemporaryFile(#[source] io::Error),
    #[error("this is not UTF-8 text. Save the file as UTF-8")]
    NotUtf8,
    #[error("{0}")]
    Toml(String),
    #[error("this aotscope reads format_version 1, not {0}. A later one needs a newer aotscope")]
    FormatVersion(i64),
    #[error("`{0}` is no size such as \"60 MB\" or \"64 MiB\"")]
    Size(String),
    #[error("`{0}` is no share over 0% and up to 100%, such as \"90%\"")]
    Share(String),
}

impl Cause for BadFile {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Folder | Self::Missing | Self::Unreadable(_) | Self::NoTemporaryFile(_) => {
                ErrorKind::Io
            }
            Self::Memory | Self::TooLarge(_) | Self::Unpacked(_) | Self::PackingRatio(_) => {
                ErrorKind::TooLarge
            }
            Self::Packed(..) => ErrorKind::Damaged,
            Self::NotUtf8
            | Self::Toml(_)
            | Self::FormatVersion(_)
            | Self::Size(_)
            | Self::Share(_) => ErrorKind::Invalid,
            _ => ErrorKind::Unavailable,
        }
    }
}

impl Error {
    pub(crate) fn unreadable(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::OutOfMemory => Self::new(BadFile::Memory).caused_by(error),
            _ => BadFile::Unreadable(error).into(),
        }
    }
}
