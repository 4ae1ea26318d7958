//! The score: for each tier what is spared and what is left, and what the rule's code costs.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashSet;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::fates::Fates;
use super::requests::{Answer, WhyLeft, requests};
use super::seconds::{Seconds, as_seconds};
use crate::error::Result;
use crate::output::Share;
use crate::production::ProductionRun;
use crate::select::applied::Applied;
use crate::select::code_size::CodeSize;
use crate::select::rule::Rule;
use crate::select::selection::Selection;
use crate::select::stored::StoredLevel;
use crate::training::{CodeLevel, Filter, Level, Section, Training};

/// What a rule would have spared the compilers of a production run. It counts compiles, and their time if the log has it.
///
/// A score serializes as `aotscope select --log` prints it. `Display` gives one line for each tier, which suits a snapshot test.
#[derive(Debug, Clone, Serialize)]
pub struct Score<'a> {
    #[serde(flatten, serialize_with = "rule_and_passes")]
    pub(crate) selection: Selection<'a>,
    pub(crate) production: [TierScore; 4],
    /// For the levels 1 to 5.
    pub(crate) stored: [Stored<'a>; 5],
    pub(crate) left: Vec<LeftGroup<'a>>,
    /// What the run did with the cache's own code. `None` if that holds no compiled method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stored_code: Option<Fates<'a>>,
}

/// The selection's `stored` goes into the rows of the score's.
fn rule_and_passes<S: Serializer>(of: &Selection<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut json = serializer.serialize_struct("Selection", 2)?;
    json.serialize_field("rule", &of.rule)?;
    json.serialize_field("passes", &of.passes)?;
    json.end()
}

/// The methods that production compiled at one tier.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub(crate) struct TierScore {
    /// The tier.
    pub level: Level,
    /// All of them: the sum of the next three.
    pub requested: usize,
    /// Those for which the rule stores code of this level.
    pub replaced: usize,
    /// At tier 2, the others that have preload code. At tier 4, those of which the run loaded only preload code.
    pub preloaded: usize,
    /// Those that production must still compile.
    pub left: usize,
    /// The methods with stored code of this level that production never compiled at this tier.
    pub unused: usize,
    /// How many of the requested methods really got their stored code in this run.
    pub loaded: usize,
    /// `None` if the log does not show compile time.
    pub seconds: Option<Seconds>,
}

/// The code that a rule stores at one level.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Stored<'a> {
    /// The comparison has the level too.
    #[serde(rename = "level", skip_serializing_if = "Option::is_none")]
    lone_level: Option<CodeLevel>,
    pub methods: usize,
    pub bytecode_bytes: u64,
    #[serde(flatten)]
    pub size: CodeSize,
    /// With the code that the cache really holds, if it holds any.
    #[serde(flatten)]
    pub comparison: Option<StoredLevel<'a>>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct LeftGroup<'a> {
    pub why: WhyLeft,
    /// For the tiers 1 to 4.
    pub by_level: [usize; 4],
    /// The slowest first, and without times the biggest.
    pub compiles: Vec<LeftCompile<'a>>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct LeftCompile<'a> {
    /// With its descriptor if it has a record, and else as the log spells it.
    pub method: &'a str,
    pub level: Level,
    pub bytecode_size: u16,
    #[serde(rename = "seconds", serialize_with = "in_seconds")]
    pub time: Option<Duration>,
}

fn in_seconds<S: Serializer>(time: &Option<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(as_seconds).serialize(serializer)
}

impl TierScore {
    pub(crate) fn spared(&self) -> Share {
        Share { part: self.replaced + self.preloaded, whole: self.requested }
    }

    /// The sum over all tiers.
    pub(crate) fn all_seconds(tiers: &[Self]) -> Option<Seconds> {
        tiers.iter().map(|it| it.seconds).sum()
    }
}

impl<'a> Score<'a> {
    /// An optional section that makes it surer of custom loaders, and of a log of another program.
    pub const SECTIONS: &'static [Section] = &[Section::Classes];

    /// Scores a rule on the methods that the filter admits.
    ///
    /// # Errors
    ///
    /// If the log shows no compile, is of another program or of a run without the cache, or the rule cannot be applied.
    pub fn of(
        rule: &Rule,
        training: &'a Training,
        run: &'a ProductionRun,
        filter: &Filter,
    ) -> Result<Self> {
        Self::of_applied(&Applied::of(rule, training)?, run, filter)
    }

    pub(crate) fn of_applied(
        rule: &Applied<'_, 'a>,
        run: &'a ProductionRun,
        filter: &Filter,
    ) -> Result<Self> {
        let (training, mut selection) = (rule.training, rule.selection());
        selection.narrow(None, filter);
        let requests = requests(training, run, filter)?;
        let selected = |level| {
            let passes = selection.passes.iter().filter(move |pass| pass.level == level);
            // Two passes of one level can take the same method.
            let mut seen = HashSet::default();
            passes.flat_map(|pass| pass.methods()).filter(move |method| seen.insert(method.name()))
        };
        let stored = CodeLevel::ALL.map(|level| Stored {
            lone_level: selection.stored.is_none().then_some(level),
            comparison: selection.stored.as_ref().map(|all| all[level.index()].clone()),
            methods: selected(level).count(),
            bytecode_bytes: selected(level).map(|method| u64::from(method.bytecode_size)).sum(),
            size: selected(level).map(|method| CodeSize::of(method, level)).sum(),
        });

        let mut left = BTreeMap::<_, Vec<_>>::new();
        let production = Level::COMPILED.map(|level| {
            let at_tier = || requests.iter().filter(|request| request.is_at(level));
            let asked_for: HashSet<_> = at_tier()
                .filter(|it| it.logged.whole.contains(level))
                .flat_map(|it| &it.records)
                .map(|it| it.name())
                .collect();
            let unused = selected(CodeLevel::of_tier(level))
                .filter(|it| !asked_for.contains(it.name()))
                .count();
            let mut tier = TierScore {
                level,
                requested: at_tier().count(),
                replaced: 0,
                preloaded: 0,
                left: 0,
                unused,
                loaded: at_tier().filter(|it| it.was_loaded_at(level)).count(),
                seconds: run
                    .shows_compile_time()
                    .then(|| requests.iter().map(|it| Seconds::of(it, rule, level)).sum()),
            };
            for request in at_tier() {
                match request.answer(rule, level) {
                    Answer::Replaced => tier.replaced += 1,
                    Answer::Preloaded => tier.preloaded += 1,
                    Answer::Left(why) => {
                        let (record, bytecode_size) =
                            (request.records.first(), request.method.bytecode_size);
                        let method = record.map_or(&*request.method.name, |it| it.name());
                        left.entry(why).or_default().push(LeftCompile {
                            method,
                            level,
                            bytecode_size,
                            time: tier.seconds.and(request.times_at(level).first()),
                        });
                        tier.left += 1;
                    }
                }
            }
            tier
        });
        let left = left.into_iter().map(|(why, mut compiles)| {
            compiles.sort_unstable_by_key(|it| {
                (Reverse((it.time, it.bytecode_size)), it.method, it.level)
            });
            let by_level =
                Level::COMPILED.map(|level| compiles.iter().filter(|it| it.level == level).count());
            LeftGroup { why, by_level, compiles }
        });
        Ok(Self {
            production,
            stored,
            left: left.collect(),
            selection,
            stored_code: Fates::of(training, run, filter),
        })
    }

    /// Keeps its lists to one level. The counts stay those of all.
    #[must_use]
    pub(crate) fn at_level(mut self, level: CodeLevel) -> Self {
        self.selection.narrow(Some(level), &Filter::default());
        self.left
            .iter_mut()
            .for_each(|group| group.compiles.retain(|it| CodeLevel::of_tier(it.level) == level));
        let of_code = self.stored_code.iter_mut().flat_map(Fates::lists);
        of_code.for_each(|list| list.retain(|it| it.level == level));
        self
    }
}
