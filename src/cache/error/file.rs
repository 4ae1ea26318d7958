//! Why a cache cannot be read, or cannot give an answer.

use super::misfit::Misfit;
use crate::error::{Cause, ErrorKind};
use crate::training::jvm::named;

/// What a file is, if it is no cache.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotACache {
    #[error("it is empty. Check that the JVM exited normally: it writes the cache last")]
    Empty,
    #[error("a snapshot has no header to describe")]
    Snapshot,
    #[error(
        "this is not an AOT cache, an AOT configuration, a snapshot or a container image. Give the file that -XX:AOTCacheOutput or -XX:AOTConfiguration named, plain or gzipped, and not inside a zip file. A snapshot is JSON that starts with `{{`"
    )]
    Unknown,
}

impl Cause for NotACache {
    fn kind(&self) -> ErrorKind {
        ErrorKind::NotACache
    }

    fn remedy(&self) -> Option<String> {
        matches!(self, Self::Snapshot).then(|| ". Give the cache itself, or try `summary`".into())
    }
}

/// How a cache is cut short or changed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error(
        "the file is cut short: it has {actual} bytes and needs at least {needed}. Copy it again, or check that the JVM finished writing it"
    )]
    Cut { actual: u64, needed: u64 },
    #[error("the header is damaged: its CRC does not match. Copy the file again")]
    Header,
    #[error("the file is damaged: the CRC of {} does not match, and {cause}. Copy the file again, or record it anew", .0.join(" and "), cause = .1)]
    Parts(Vec<String>, Box<Misfit>),
    #[error("the file is damaged: the CRC of {} does not match. Copy the file again, or record it anew", .0.join(" and "))]
    Checksums(Vec<String>),
    #[error("it goes on far past the {0} bytes that its header states. Give the cache alone")]
    PastStatedSize(u64),
}

impl Cause for Damage {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Damaged
    }
}

/// Why an intact cache cannot be read. `jvm` is empty if the file names none.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum UnknownBuild {
    #[error("it is big-endian, which is not supported. It was written by {}", named(.jvm))]
    BigEndian { jvm: String },
    #[error("no built-in layout fits this file, written by {}, and none can be inferred from it: {cause}", named(.jvm))]
    NotInferred { jvm: String, cause: Box<Misfit> },
    #[error("the layout \"{layout}\" does not fit this file, written by {}: {cause}", named(.jvm))]
    DoesNotFit { layout: String, jvm: String, cause: Box<Misfit> },
}

impl Cause for UnknownBuild {
    fn kind(&self) -> ErrorKind {
        ErrorKind::UnknownBuild
    }

    fn remedy(&self) -> Option<String> {
        Some(match self {
            Self::NotInferred { .. } => {
                ". Describe that build with --layout FILE: see docs/layouts.md".into()
            }
            Self::DoesNotFit { .. } => {
                ". Without --layout, `aotscope layout CACHE` prints one that does".into()
            }
            _ => return None,
        })
    }
}

/// What cannot be told of a cache that is otherwise read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotKnown {
    #[error("the layout does not say where its class path is")]
    ClassPath,
    #[error(
        "its heap cannot be read, so the strings in it are not known. That takes a cache or configuration of JDK 25 or later, and a layout with the table `contents.Heap`"
    )]
    Heap,
    #[error(
        "the checks of this build are not known: {0}. Start it once with -XX:AOTMode=on, which fails if the cache is rejected"
    )]
    ChecksOfBuild(String),
    #[error(
        "it is an AOT configuration, which no launch uses. Give the cache that -XX:AOTMode=create makes of it"
    )]
    ChecksOfConfiguration,
    #[error("it is a dynamic CDS archive, and the checks of those are not known")]
    ChecksOfDynamicArchive,
}

impl Cause for NotKnown {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Unavailable
    }

    fn remedy(&self) -> Option<String> {
        matches!(self, Self::Heap).then(|| {
            ". `aotscope check` with [[no_text]] still searches its bytes for a given text".into()
        })
    }
}

/// A cache that would be held in memory. Sizes are in bytes.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TooLarge {
    #[error("its header states {stated} bytes, over the limit of {} GiB for gzip and standard input. Unpack it to a file, which has no limit", .most >> 30)]
    Stream { stated: u64, most: u64 },
    #[error("its header states {stated} bytes, over the limit of {} GiB for this page. The command has no such limit", .most >> 30)]
    Browser { stated: u64, most: u64 },
}

impl Cause for TooLarge {
    fn kind(&self) -> ErrorKind {
        ErrorKind::TooLarge
    }
}

/// A mistake in a layout file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadLayout {
    #[error("the layouts extend each other in a circle")]
    Circle,
    #[error("it extends `{base}`, which is neither a file nor a built-in layout. Those are {}", .known.join(", "))]
    UnknownBase { base: String, known: Vec<&'static str> },
}

impl Cause for BadLayout {}
