//! Selections, scores and differences in words.

mod against;
pub(crate) mod conditions;
mod diff;
mod disqualified;
pub(crate) mod exclusions;
pub(crate) mod outcome;
pub(crate) mod rules;
pub(crate) mod score;
pub(crate) mod seconds;
mod selection;
pub(crate) mod size;
pub(crate) mod stored;
