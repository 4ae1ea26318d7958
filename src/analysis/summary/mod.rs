//! One screen about a run.

mod verdict;

use serde::Serialize;

pub(crate) use self::verdict::Reason;
pub use self::verdict::{Grade, Verdict};
use crate::analysis::precompiler::Disqualified;
use crate::error::Result;
use crate::model::pattern::Filter;
use crate::model::rule::{CodeLevel, Rule};
use crate::model::thresholds::Thresholds;
use crate::model::training::Fact;
use crate::model::training::{Level, Method, Training};

/// One screen about a run. It serializes as `aotscope summary` prints it.
#[derive(Debug)]
pub struct Summary<'t> {
    pub(crate) training: &'t Training,
    pub(crate) verdict: Verdict,
    pub(crate) tiers: [TierCount; 5],
    pub(crate) selection: [SelectedCount; 5],
    pub(crate) disqualified: usize,
    /// Of those, the ones compiled at tier 3 and inlined into tier 4.
    pub(crate) disqualified_reported_case: usize,
}

/// How many methods got as far as one tier.
#[derive(Debug, Serialize)]
pub struct TierCount {
    pub(crate) level: Level,
    pub(crate) as_highest_top_level: usize,
    pub(crate) as_highest_level: usize,
}

impl TierCount {
    /// The tier.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The methods whose highest compile of their own is at this tier.
    pub fn as_highest_top_level(&self) -> usize {
        self.as_highest_top_level
    }

    /// The methods whose highest tier is this one, inlining included.
    pub fn as_highest_level(&self) -> usize {
        self.as_highest_level
    }
}

/// How many methods the precompiler would select at one level.
#[derive(Debug, Serialize)]
pub struct SelectedCount {
    pub(crate) level: CodeLevel,
    pub(crate) current_rule: usize,
    pub(crate) old_rule: usize,
}

impl SelectedCount {
    /// The level.
    pub fn level(&self) -> CodeLevel {
        self.level
    }

    /// Under `top-level`.
    pub fn current_rule(&self) -> usize {
        self.current_rule
    }

    /// Under `highest-level`.
    pub fn old_rule(&self) -> usize {
        self.old_rule
    }
}

impl<'t> Summary<'t> {
    /// Judges and counts a run. It needs no optional section.
    ///
    /// # Errors
    ///
    /// If its counts are unavailable.
    pub fn of(training: &'t Training, thresholds: &Thresholds) -> Result<Self> {
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods])?;
        let count = |test: &dyn Fn(&Method) -> bool| {
            training.methods.iter().filter(|method| test(method)).count()
        };
        let [current, old] = [Rule::current(), Rule::old()].map(|rule| {
            training.methods.iter().map(|method| rule.levels(method)).collect::<Vec<_>>()
        });
        let disqualified = Disqualified::of(training, &Filter::default());
        Ok(Self {
            training,
            verdict: Verdict::of(training, thresholds),
            tiers: Level::ALL.map(|level| TierCount {
                level,
                as_highest_top_level: count(&|method| method.highest_top_level() == level),
                as_highest_level: count(&|method| method.highest_level() == level),
            }),
            selection: CodeLevel::ALL.map(|level| SelectedCount {
                level,
                current_rule: current.iter().filter(|levels| levels.contains(level)).count(),
                old_rule: old.iter().filter(|levels| levels.contains(level)).count(),
            }),
            disqualified: disqualified.total,
            disqualified_reported_case: disqualified.reported_count(),
        })
    }

    /// Whether the training was good.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// How far the methods got, for each tier from 0 to 4.
    pub fn tiers(&self) -> &[TierCount] {
        &self.tiers
    }

    /// What the precompiler would select, for each level from 1 to 5.
    pub fn selection(&self) -> &[SelectedCount] {
        &self.selection
    }

    /// How many methods the old rule drops.
    pub fn disqualified(&self) -> usize {
        self.disqualified
    }
}
