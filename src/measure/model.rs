//! What was measured.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::deployment::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Variant {
    NoCache,
    Cache,
    NoProfiles,
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::NoCache, Self::Cache, Self::NoProfiles];
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Phase {
    First,
    WarmUp,
    Warm,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::First, Self::WarmUp, Self::Warm];

    /// The last third of the rounds is warm, and warm-up lies between those and the first. Of few rounds, either can be empty.
    pub fn of(self, rounds: usize) -> Range<usize> {
        let first_warm = (rounds - (rounds / 3).max(1)).max(1);
        match self {
            Self::First => 0..1,
            Self::WarmUp => 1..first_warm,
            Self::Warm => first_warm..rounds,
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Run {
    /// There is at least one.
    pub rounds_ms: Vec<f64>,
    /// The CPU time of the JVM's whole process.
    pub cpu_ms: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Series {
    pub name: Variant,
    pub runs: Vec<Run>,
}

/// The time of the variant `cache` against that of another.
#[derive(Debug, Serialize)]
pub(crate) struct Comparison {
    pub against: Variant,
    pub phase: Phase,
    /// Above 1 if the cache takes longer.
    pub ratio: f64,
    /// `None` after a single run.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Faster,
    Slower,
    NoDifferenceShown,
}

/// Serializes as `aotscope measure` prints it.
#[derive(Debug, Serialize)]
pub(crate) struct Measurement {
    pub launch: Vec<Word>,
    pub comparisons: Vec<Comparison>,
    /// `None` with a single round.
    #[serde(rename = "settled")]
    pub is_settled: Option<bool>,
    /// The variant without profiles lacks that code too.
    pub has_stored_code: bool,
    pub variants: [Series; 3],
    /// Its first round is its start.
    #[serde(skip)]
    pub is_service: bool,
}
