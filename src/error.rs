//! The one error of the library. Each subject states its own causes, with their messages.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{error, fmt};

use crate::output::Printable;

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be opened, read or written.
    Io,
    /// The file is something other than a cache.
    NotACache,
    /// The file is valid, and holds no training data.
    Untrained,
    /// The file is cut short, or has changed since it was written.
    Damaged,
    /// The file is intact, and the layout of the JVM that wrote it is not known.
    UnknownBuild,
    /// A snapshot, rule, expectations file, layout, log, pattern or other value is not valid.
    Invalid,
    /// The answer needs something that the input does not hold.
    Unavailable,
    /// The input is past a limit on its size, on the work that it may cause, or on memory.
    TooLarge,
}

/// What went wrong, without the place. It displays as a sentence that names no command and no flag.
pub(crate) trait Cause: error::Error + Send + Sync + 'static {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Invalid
    }

    /// What the command and the page add to that sentence, starting with its punctuation.
    fn remedy(&self) -> Option<String> {
        None
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{1}")]
struct Worded(ErrorKind, String);

impl Cause for Worded {
    fn kind(&self) -> ErrorKind {
        self.0
    }
}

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
    cause: Arc<dyn Cause>,
    /// The file and the place in it, innermost first.
    places: Vec<String>,
    /// The line of a mistake in a typed file, counted from 1.
    pub(crate) line: Option<usize>,
    /// Lines to show below the cause, such as the line of a file that has the mistake.
    details: Vec<String>,
    source: Option<Arc<dyn error::Error + Send + Sync>>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    pub(crate) fn new(cause: impl Cause) -> Self {
        Self { cause: Arc::new(cause), places: vec![], line: None, details: vec![], source: None }
    }

    /// For a mistake that only one place in the code can find.
    pub(crate) fn worded(kind: ErrorKind, sentence: impl Into<String>) -> Self {
        Self::new(Worded(kind, sentence.into()))
    }

    pub(crate) fn invalid(sentence: impl Into<String>) -> Self {
        Self::worded(ErrorKind::Invalid, sentence)
    }

    /// Its cause, if that is of this type.
    pub(crate) fn cause_as<C: Cause>(&self) -> Option<&C> {
        (&*self.cause as &dyn error::Error).downcast_ref()
    }

    /// Its text, and then a way out that takes a command or a flag.
    pub(crate) fn with_remedy(&self) -> String {
        let remedy = self.cause.remedy().unwrap_or_default();
        fmt::from_fn(|f| self.write(f, &remedy)).to_string()
    }

    /// A value from a file or a path cannot start a line of its own.
    fn write(&self, f: &mut fmt::Formatter<'_>, remedy: &str) -> fmt::Result {
        self.places.iter().rev().try_for_each(|place| write!(f, "{}: ", Printable(place)))?;
        write!(f, "{}{remedy}", Printable(&self.cause.to_string()))?;
        self.details.iter().try_for_each(|line| write!(f, "\n    {}", Printable(line)))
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
        self.source.as_deref().map(|it| it as _).or_else(|| self.cause.source())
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

impl<C: Cause> From<C> for Error {
    fn from(cause: C) -> Self {
        Self::new(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, "")
    }
}
