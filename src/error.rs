//! The one error of the library. It knows nothing of the command line.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::{error, fmt};

use crate::model::printable::Printable;
use crate::model::training::{Part, Section, Training};
use crate::model::typed::Line;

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
    kind: ErrorKind,
    message: String,
    remedy: Option<Remedy>,
    source: Option<Arc<dyn error::Error + Send + Sync>>,
}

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
    /// The input is past a limit on its size, or on the work that it may cause.
    TooLarge,
}

/// A way out that takes a command or a flag. `report::remedy` has the words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Remedy {
    OwnLayout,
    CompleteLayout,
    InferLayout,
    VerifyOrLowerThresholds,
    AddSections(Vec<Section>),
    StartFromBuiltInRule,
    DescribeTheCache,
    PassLog,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), remedy: None, source: None }
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn missing_sections(missing: Vec<Section>) -> Self {
        let names: Vec<_> = missing.iter().map(Section::to_string).collect();
        let message = format!("this snapshot was written without {}", names.join(" and "));
        Self::new(ErrorKind::Unavailable, message).with_remedy(Remedy::AddSections(missing))
    }

    pub(crate) fn snapshot_has_no_header() -> Self {
        Self::new(ErrorKind::NotACache, "a snapshot has no header to describe")
            .with_remedy(Remedy::DescribeTheCache)
    }

    pub(crate) fn nothing_compared() -> Self {
        let message =
            "nothing was compared: no trained method lies within what both sides were narrowed to";
        Self::new(ErrorKind::Unavailable, message)
    }

    pub(crate) fn log_of_another_program(log: &str, class: &str) -> Self {
        Self::invalid(format!(
            "{log} is of another program: it reports classes that this cache does not hold, such as {}",
            Printable(class)
        ))
    }

    pub(crate) fn log_without_initialisations() -> Self {
        Self::invalid(
            "no line has \"Replay training: CLASS\". Either this run did not use the cache, which the JVM \
             then says on standard output, or it was not logged with -Xlog:training=debug",
        )
    }

    pub(crate) fn log_lacks_start() -> Self {
        Self::invalid(
            "the log lacks its start, where java.lang.Object is reported, so the wrong classes would be named. \
             Give the whole of it; if it was rotated, give every part",
        )
    }

    /// `line` is that of the expectation, and `baseline` the narrowed run, unless it is the checked one.
    pub(crate) fn out_of_scope(line: Line, baseline: Option<&Path>, run: &Training) -> Self {
        let which = baseline.map_or("this snapshot".into(), |path| path.display().to_string());
        let patterns = run.narrowed_to.concat().join(", ");
        let message = format!(
            "the expectation on {line} cannot be judged: it depends on methods that {which} leaves out, \
             as it was narrowed to {}. Use the cache, or a wider snapshot",
            Printable(&patterns)
        );
        Self::new(ErrorKind::Unavailable, message)
    }

    pub(crate) fn unreadable(part: Part, open_fields: &[String]) -> Self {
        let cause = match open_fields {
            [] => "the cache of this snapshot did not show them for certain".into(),
            fields => format!("the layout leaves {} open", fields.join(", ")),
        };
        Self::new(ErrorKind::Unavailable, format!("{part} are unavailable: {cause}"))
            .with_remedy(Remedy::CompleteLayout)
    }

    pub(crate) fn too_tangled() -> Self {
        Self::new(ErrorKind::TooLarge, "its classes or calls are too tangled to analyse")
            .with_remedy(Remedy::VerifyOrLowerThresholds)
    }

    pub(crate) fn caused_by(self, source: impl error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub(crate) fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }

    /// Puts the file, or the place in it, before the cause.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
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
        (self.kind, &self.message) == (other.kind, &other.message)
    }
}

impl Eq for Error {}

// Callers rely on these, and a boxed source would take them away. It is never changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}
