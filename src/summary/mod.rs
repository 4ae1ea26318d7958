//! Whether the training was good.
//!
//! ```
//! use aotscope::summary::{Grade, Summary};
//! use aotscope::{Thresholds, Training};
//!
//! let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
//! let summary = Summary::of(&training, &Thresholds::default())?;
//! assert_eq!((summary.verdict().grade(), summary.disqualified()), (Grade::Unproven, 89));
//! # Ok::<(), aotscope::Error>(())
//! ```

mod concern;
mod left_out;
mod sources;
pub(crate) mod text;
mod topic;
mod verdict;

use serde::Serialize;

pub(crate) use self::concern::Concern;
pub(crate) use self::sources::SourceRow;
pub(crate) use self::text::sources::LIKELY_REASONS;
pub(crate) use self::topic::Topic;
pub(crate) use self::verdict::Reason;
pub use self::verdict::{Grade, Verdict};
use crate::coverage::Coverage;
use crate::error::Result;
use crate::own::Reach;
use crate::select::{Disqualified, Rule};
use crate::training::{CodeLevel, Fact, Filter, Level, Method, Thresholds, Training};

/// One screen about a run. It serializes as `aotscope summary` prints it.
#[derive(Debug)]
pub struct Summary<'t> {
    pub(crate) training: &'t Training,
    /// How many trained methods the filter admits.
    pub(crate) methods: usize,
    pub(crate) verdict: Verdict,
    pub(crate) own: Option<Reach<'t>>,
    pub(crate) sources: Option<Vec<SourceRow<'t>>>,
    pub(crate) tiers: [TierCount; 5],
    pub(crate) selection: [SelectedCount; 5],
    pub(crate) disqualified: usize,
    /// How many of those were compiled at tier 3 and inlined into tier 4.
    pub(crate) disqualified_reported_case: usize,
}

/// How many methods got as far as one tier.
#[derive(Debug, Serialize)]
pub(crate) struct TierCount {
    pub(crate) level: Level,
    pub(crate) as_highest_top_level: usize,
    pub(crate) as_highest_level: usize,
}

/// How many methods each rule selects at one level, and how many the cache stores code for.
#[derive(Debug, Serialize)]
pub(crate) struct SelectedCount {
    pub(crate) level: CodeLevel,
    pub(crate) current_rule: usize,
    pub(crate) old_rule: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stored: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stored_bytes: Option<u64>,
}

impl<'t> Summary<'t> {
    /// Judges and counts a run. With [`Section::Sources`](crate::Section), it has a row for each jar.
    ///
    /// # Errors
    ///
    /// If its counts are unavailable.
    pub fn of(training: &'t Training, thresholds: &Thresholds) -> Result<Self> {
        Self::of_only(training, &Filter::default(), thresholds)
    }

    /// As [`of`](Self::of), for the methods that a filter admits.
    pub(crate) fn of_only(
        training: &'t Training,
        only: &Filter,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods])?;
        let methods: Vec<_> =
            training.methods.iter().filter(|method| only.admits(&method.name)).collect();
        let count =
            |test: &dyn Fn(&Method) -> bool| methods.iter().filter(|method| test(method)).count();
        let [current, old] = [Rule::current(), Rule::old()].map(|rule| {
            methods.iter().map(|method| rule.levels_by_keys(method)).collect::<Vec<_>>()
        });
        let stored = |level| {
            let code =
                training.all_methods().filter_map(move |it| Some((it, it.stored_at(level)?)));
            let code = code.filter(|(method, _)| only.admits(&method.name));
            training.has_stored_code().then_some(code.map(|(_, it)| u64::from(it.bytes)))
        };
        let disqualified = Disqualified::of(training, only);
        let own = Reach::of(training);
        Ok(Self {
            training,
            methods: methods.len(),
            verdict: Verdict::of(training, own.as_ref(), &methods, only, thresholds),
            own,
            sources: training.sources.as_ref().map(|list| sources::rows(training, list, &methods)),
            tiers: Level::ALL.map(|level| TierCount {
                level,
                as_highest_top_level: count(&|method| method.highest_top_level() == level),
                as_highest_level: count(&|method| method.highest_level() == level),
            }),
            selection: CodeLevel::ALL.map(|level| SelectedCount {
                level,
                current_rule: current.iter().filter(|levels| levels.contains(level)).count(),
                old_rule: old.iter().filter(|levels| levels.contains(level)).count(),
                stored: stored(level).map(Iterator::count),
                stored_bytes: stored(level).map(Iterator::sum),
            }),
            disqualified: disqualified.total,
            disqualified_reported_case: disqualified.reported_count(),
        })
    }

    /// Grades by what a production run needed, which tells more than the file alone.
    #[must_use]
    pub fn with_coverage(mut self, coverage: &Coverage<'_>) -> Self {
        self.verdict.consider(coverage);
        self
    }

    /// Whether the training was good.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// How many methods the old rule drops.
    pub fn disqualified(&self) -> usize {
        self.disqualified
    }
}
