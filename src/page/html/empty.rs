//! Why a part of the page has nothing to show. Zeros alone would read as a clean result.

use maud::{Markup, html};

use crate::summary::{Reason, Summary};
use crate::training::Level;

pub(super) const NO_TRAINING_DATA: &str =
    "The cache has no training data, so there is nothing to show here. That is no clean result.";
const ONLY_TIER_1: &str = "Only tier 1 ran in training, so there are no profiles and no C2 compiles. A zero or an empty list here is no clean result.";
const NOTHING_IN_C2: &str =
    "C2 compiled nothing in training. A zero or an empty list here is no clean result.";

/// For whatever counts the work of C2. `None` if C2 did some.
pub(super) fn why_no_c2(summary: &Summary<'_>) -> Option<&'static str> {
    if summary.training.origin.untrained.is_some() {
        Some(NO_TRAINING_DATA)
    } else if summary.verdict.reason == Reason::OnlyTier1Ran {
        Some(ONLY_TIER_1)
    } else {
        (summary.tiers[Level::C2.index()].as_highest_level == 0).then_some(NOTHING_IN_C2)
    }
}

pub(super) fn note_on_c2(summary: &Summary<'_>) -> Markup {
    html! { @if let Some(why) = why_no_c2(summary) { p.why { (why) } } }
}
