use crate::error::{Error, ErrorKind, Remedy};
use crate::model::file::Untrained;
use crate::model::printable::Printable;

const HOW_TO_RECORD: &str = ". To record a cache with training data, use JDK 25 or later:\n    \
                             java -XX:AOTCacheOutput=app.aot -jar app.jar";

/// What was read where a layout said to, and made no sense.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Misfit(Box<str>);

impl Misfit {
    /// Out of line, so that the checks on every read stay small.
    #[cold]
    #[inline(never)]
    pub(super) fn new(cause: std::fmt::Arguments<'_>) -> Self {
        Self(cause.to_string().into())
    }
}

pub(super) type Result<T, E = Misfit> = std::result::Result<T, E>;

macro_rules! misfit {
    ($($format:tt)*) => { $crate::read::cache::error::Misfit::new(format_args!($($format)*)) };
}

macro_rules! ensure {
    ($condition:expr, $($format:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::read::cache::error::misfit!($($format)*));
        }
    };
}

pub(super) use {ensure, misfit};

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum ArchiveError {
    #[error(
        "the file is cut short: it has {actual} bytes and needs at least {needed}. \
         Copy it again, or check that the JVM finished writing it"
    )]
    Cut { actual: u64, needed: u64 },

    #[error("the header is damaged: its CRC does not match. Copy the file again")]
    DamagedHeader,

    #[error("the file is damaged: the CRC of {} does not match, and {cause}. Copy the file again, or record it anew", Printable(&.parts.join(" and ")))]
    Damaged { parts: Vec<String>, cause: Misfit },

    #[error("it is big-endian, which is not supported. It was written by {}", Printable(.0))]
    BigEndian(String),

    #[error("no built-in layout fits this file, written by {}, and none can be inferred from it: {cause}", Printable(.jvm))]
    NotInferred { jvm: String, cause: Misfit },

    #[error(
        "the layout \"{}\" does not fit this file, written by {}: {cause}",
        Printable(.layout), Printable(.jvm)
    )]
    Misfit { layout: String, jvm: String, cause: Misfit },

    #[error("no training data: {}{}", Printable(&.0.to_string()), if .0.has_own_remedy() { "" } else { HOW_TO_RECORD })]
    Untrained(Untrained),
}

impl From<ArchiveError> for Error {
    fn from(error: ArchiveError) -> Self {
        let of_kind = |kind| Self::new(kind, &error);
        match error {
            ArchiveError::Cut { .. }
            | ArchiveError::DamagedHeader
            | ArchiveError::Damaged { .. } => of_kind(ErrorKind::Damaged),
            ArchiveError::Untrained(_) => of_kind(ErrorKind::Untrained),
            ArchiveError::BigEndian(_) => of_kind(ErrorKind::UnknownBuild),
            ArchiveError::NotInferred { .. } => {
                of_kind(ErrorKind::UnknownBuild).with_remedy(Remedy::OwnLayout)
            }
            ArchiveError::Misfit { .. } => {
                of_kind(ErrorKind::UnknownBuild).with_remedy(Remedy::InferLayout)
            }
        }
    }
}
