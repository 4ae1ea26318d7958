//! Why an expectation cannot be judged.

use crate::error::{Cause, ErrorKind};

/// A mistake in an expectations file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadExpectation {
    #[error("`{0}` is empty, so this could never fail")]
    EmptyKey(&'static str),
    #[error(
        "[[coverage]] has none of `min_classes`, `min_methods` and `min_samples`, so it could never fail"
    )]
    CoverageWithoutBound,
    #[error("`level` is a tier at which production compiles: 1 to 4")]
    SparesTierZero,
    #[error("[[spares]] needs `min` or `min_time`, such as \"90%\"")]
    SparesNothing,
    #[error("[[{0}]] needs a production run. Give it `log`")]
    NeedsLog(&'static str),
    #[error("`min_samples` needs a flight recording. Give it `jfr`")]
    NeedsRecording,
    #[error("nothing would be asked of `jfr`. Add `min_samples`")]
    UnusedRecording,
    #[error("`own` and `methods` both say what to count. Keep one")]
    OwnAndMethods,
    #[error("[[not_blocked]] must know which classes production lacks. Give it `by` or `log`")]
    NeedsMissingClasses,
    #[error(
        "it states no expectation, so it could never fail. Add one, such as `[[still_hot]]` with a `snapshot`"
    )]
    NoExpectation,
    #[error("[[launch]] needs a `command` or an `image`")]
    NoLaunch,
    #[error("[[no_text]] has neither `env` nor `matching`, so it could never fail")]
    NothingToSeek,
    #[error("`{typed}` is no regular expression: {why}")]
    BadExpression { typed: String, why: String },
    #[error("`{0}` matches the empty text, so it could never pass")]
    MatchesAnything(String),
    #[error(
        "between double quotes, TOML reads \\b as a backspace, so this could never match. Use single quotes: '{0}'"
    )]
    Backspace(String),
}

impl Cause for BadExpectation {
    fn remedy(&self) -> Option<String> {
        matches!(self, Self::NeedsLog(_) | Self::NeedsMissingClasses)
            .then(|| ", or pass --log".into())
    }
}

/// The input lacks what an expectation needs.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CannotJudge {
    #[error("the expectation on line {line} cannot be judged: it depends on methods that {} leaves out, as it was narrowed to {}. Use the cache, or a wider snapshot", .baseline.as_deref().unwrap_or("this snapshot"), .patterns.join(", "))]
    OutOfScope { line: usize, baseline: Option<String>, patterns: Vec<String> },
    #[error(
        "[[no_text]] searches the bytes of the cache, and a snapshot does not have them. Check the cache itself"
    )]
    Bytes,
    #[error("this needs the cache's requirements")]
    Requirements,
}

impl Cause for CannotJudge {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Unavailable
    }
}
