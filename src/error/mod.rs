//! The one error of the library. It holds kinds and values, and `report::error` has the words.

mod cause;
pub(crate) mod misfit;
pub(crate) mod text;

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{error, fmt, io};

pub use self::cause::ErrorKind;
pub(crate) use self::cause::{
    BadFile, BadImage, BadLaunch, BadLog, BadProcess, BadRecording, BadValue, Cause, Contradiction,
    Damage, Io, Limit, NotACache, Unavailable, UnknownBuild, Untrained,
};
pub(crate) use self::misfit::{Decoded, Misfit, ObjectId, ensure, misfit};

/// Why an input could not be used. Its text names the file and the cause.
///
/// ```
/// use aotscope::{ErrorKind, Training};
///
/// let error = Training::open("tests/fixtures/untrained/dynamic-25.jsa.gz").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Untrained);
/// ```
#[derive(Debug, Clone)]
pub struct Error {
    pub(crate) cause: Box<Cause>,
    /// The file and the place in it, innermost first.
    pub(crate) places: Vec<String>,
    /// Lines to show below the cause, such as the line of a file that has the mistake.
    pub(crate) details: Vec<String>,
    source: Option<Arc<dyn error::Error + Send + Sync>>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    pub(crate) fn new(cause: impl Into<Cause>) -> Self {
        Self { cause: Box::new(cause.into()), places: vec![], details: vec![], source: None }
    }

    pub(crate) fn unreadable(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::OutOfMemory => Self::new(Limit::Memory),
            _ => Self::new(Io::Unreadable),
        }
        .caused_by(error)
    }

    pub(crate) fn caused_by(self, source: impl error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    /// Puts the file, or the place in it, before the cause.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.places.push(place.to_string());
        self
    }

    /// As `at`, unless the error names that place first already.
    pub(crate) fn at_outermost(self, place: impl fmt::Display) -> Self {
        if self.places.last() == Some(&place.to_string()) { self } else { self.at(place) }
    }

    pub(crate) fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Errors are equal if their kinds and texts are.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.to_string() == other.to_string()
    }
}

impl Eq for Error {}

// Callers rely on these, and a boxed source would take them away. It is never changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

/// Lets `?` and `into` make an error of each group of causes.
macro_rules! from_causes {
    ($($group:ident),*) => {$(
        impl From<cause::$group> for Cause {
            fn from(cause: cause::$group) -> Self {
                Self::$group(cause)
            }
        }

        impl From<cause::$group> for Error {
            fn from(cause: cause::$group) -> Self {
                Self::new(cause)
            }
        }
    )*};
}

from_causes!(Io, NotACache, Untrained, Damage, UnknownBuild, Unavailable, Limit);
from_causes!(BadValue, BadFile, BadLog, BadRecording, BadLaunch, BadImage, BadProcess);
