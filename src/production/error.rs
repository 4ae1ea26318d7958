//! Why a log or a recording would give a wrong picture.

use super::text::{DROPPED_LINES_REMEDY, HOW_TO_SAMPLE, LOG_OPTION};
use crate::error::{Cause, ErrorKind};

/// What is wrong with the log of a production run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadLog {
    #[error(
        "{log} is of another program: it reports classes that this cache does not hold, such as {class}"
    )]
    OtherProgram { log: String, class: String },
    #[error(
        "no line has \"Replay training: CLASS\". Either this run did not use the cache, which the JVM then says on standard output, or it was not logged with {LOG_OPTION}"
    )]
    NoInitialisations,
    #[error(
        "the log lacks its start, where java.lang.Object is reported, so the wrong classes would be named. Give the whole of it; if it was rotated, give every part"
    )]
    NoStart,
    #[error("the JVM dropped lines of this log, its start among them. {DROPPED_LINES_REMEDY}")]
    DroppedStart,
    #[error(
        "the log holds two runs or more, or one run twice. A class that one of them lacked would be missed, so give the log of one run"
    )]
    TwoRuns,
    #[error(
        "this run did not use the cache: the JVM rejected it. The JVM's warning in the log says why, and -Xlog:aot says more"
    )]
    CacheRejected,
    #[error(
        "this run did not use the cache: it loaded the cache's classes from their jars and modules"
    )]
    CacheNotUsed,
    #[error("the log shows no compile. Run production with the cache and {LOG_OPTION}")]
    NoCompiles,
    #[error("the log shows no decision of C2 under its compile. Run production with {LOG_OPTION}")]
    NoDecisions,
    #[error("it reports more classes than a cache holds")]
    TooManyClasses,
    #[error("it names too many classes and methods. Give the first part of the run")]
    TooManyNames,
}

impl Cause for BadLog {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::TooManyClasses | Self::TooManyNames => ErrorKind::TooLarge,
            _ => ErrorKind::Invalid,
        }
    }
}

/// Why a flight recording shows nothing of this cache.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadRecording {
    #[error("this is not a flight recording. {HOW_TO_SAMPLE}")]
    NotARecording,
    /// With the kind of file, and the command that unpacks it.
    #[error(
        "this is {0}, which is not read. If it holds a flight recording, unpack that with `{1}`"
    )]
    Packed(&'static str, &'static str),
    #[error(
        "this recording has format {0}.{1}. Only format 2 with compressed numbers is read, as JDK 11 and later write it"
    )]
    Version(u16, u16),
    #[error(
        "the recording is cut short, or is still being written. `jcmd PID JFR.dump` makes a whole one of a running JVM"
    )]
    Cut,
    /// With the number of the chunk, from 1.
    #[error("chunk {0} of the recording is damaged")]
    Damaged(usize),
    #[error(
        "the recording has no jdk.ExecutionSample, jdk.CPUTimeSample or profiler.WallClockSample event with a Java method on top. The program was idle, or its settings turn those events off. {HOW_TO_SAMPLE}"
    )]
    NoSamples,
    #[error(
        "a large chunk needs a temporary file, and none can be written in {folder} ({why}). Set TMPDIR to a folder with room"
    )]
    NoTemporaryFile { folder: String, why: std::io::ErrorKind },
    #[error(
        "the recording is of another program: none of its samples runs this application's code, and many run classes that the cache does not hold, such as {class}"
    )]
    OtherProgram { class: String },
    #[error("a chunk of the recording is larger than the limit of {} GiB", .0 >> 30)]
    LargeChunk(u64),
    #[error("the recording's names and stacks need more than the limit of {} MiB. Record with a smaller maxchunksize, or for a shorter time", .0 >> 20)]
    TooManyNames(usize),
}

impl Cause for BadRecording {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Cut | Self::Damaged(_) => ErrorKind::Damaged,
            Self::NoTemporaryFile { .. } => ErrorKind::Io,
            Self::LargeChunk(_) | Self::TooManyNames(_) => ErrorKind::TooLarge,
            _ => ErrorKind::Invalid,
        }
    }
}
