//! Selections, scores and differences in words.

mod against;
mod diff;
mod disqualified;
pub(crate) mod exclusions;
pub(crate) mod outcome;
pub(crate) mod rules;
pub(crate) mod score;
mod selection;
pub(crate) mod stored;
