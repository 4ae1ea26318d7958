//! What a user of the command can do about an error.

use super::page::joined;
use crate::error::{Error, Remedy};
use crate::model::rule::CURRENT_RULE;

/// The error's own text, and then its remedy.
pub(crate) fn with_remedy(error: &Error) -> String {
    let Some(remedy) = error.remedy() else {
        return error.to_string();
    };
    match remedy {
        Remedy::OwnLayout => {
            format!("{error}. Describe that build with --layout FILE: see docs/layouts.md")
        }
        Remedy::CompleteLayout => format!(
            "{error}. `aotscope layout CACHE` prints the layout, to complete and pass as --layout"
        ),
        Remedy::InferLayout => {
            format!("{error}. Without --layout, `aotscope layout CACHE` prints one that does")
        }
        Remedy::VerifyOrLowerThresholds => format!(
            "{error}. Look for damage with `aotscope info CACHE --verify`, or use lower thresholds"
        ),
        Remedy::AddSections(sections) => format!(
            "{error}. Use the cache, or write the snapshot with `aotscope snapshot CACHE --with {}`",
            joined(sections, ",")
        ),
        Remedy::StartFromBuiltInRule => {
            format!("{error}. `aotscope rules {CURRENT_RULE}` prints one to start from")
        }
        Remedy::DescribeTheCache => format!("{error}. Give the cache itself, or try `summary`"),
        Remedy::PassLog => format!("{error}, or pass --log"),
    }
}
