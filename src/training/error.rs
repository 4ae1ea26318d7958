//! What a run lacks, and what is wrong with a value that names a part of one.

use crate::error::{Cause, ErrorKind};

/// What an answer needs and the run lacks.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unavailable {
    #[error("this snapshot was written without {}", .0.join(" and "))]
    Sections(Vec<String>),
    #[error("{part} are unavailable: the layout leaves {} open", .keys.join(", "))]
    OpenFields { part: String, keys: Vec<String> },
    #[error("{part} are unavailable: the cache of this snapshot did not show them for certain")]
    NotInSnapshot { part: String },
    #[error("the compiled methods of this cache are unavailable: {0}")]
    StoredCode(String),
}

impl Cause for Unavailable {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Unavailable
    }

    fn remedy(&self) -> Option<String> {
        Some(match self {
            Self::Sections(names) => format!(
                ". Use the cache, or write the snapshot with `aotscope snapshot CACHE --with {}`",
                names.join(",")
            ),
            Self::StoredCode(_) => {
                ". Please report it, with what `aotscope layout CACHE` prints".into()
            }
            _ => ". `aotscope layout CACHE` prints the layout, to complete and pass as --layout"
                .into(),
        })
    }
}

/// A typed value that is not valid.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadValue {
    #[error("a tier is 0 to 4, not {0}")]
    Tier(i64),
    #[error("a pass's level is 1 to 5, not {0}")]
    CodeLevel(i64),
    #[error("a pass's level is 1 to 5")]
    CodeLevelIsNoNumber,
    #[error("a pattern names a method, such as `java.lang.String::indexOf` or `com.example.*`")]
    Pattern,
    #[error("`{0}` is not a method spelled like `java.lang.String::indexOf(II)I`")]
    MethodName(String),
    #[error("a ratio is a number from 0 up, not {0}")]
    Ratio(f64),
    #[error("a percentage is 0 to 100, not {0}")]
    Percentage(u8),
}

impl Cause for BadValue {}

/// The limit on the size of reports.
#[derive(Debug, thiserror::Error)]
#[error(
    "its names are so long that a report would be out of all proportion to it. No JVM writes such a file"
)]
pub(crate) struct RepeatedNames;

impl Cause for RepeatedNames {
    fn kind(&self) -> ErrorKind {
        ErrorKind::TooLarge
    }
}
