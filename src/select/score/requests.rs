//! The compiles that production asked for, and what a rule makes of each.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::error::Result;
use crate::production::{LoggedMethod, LoggedTiers, ProductionRun, fit};
use crate::select::disqualified::is_disqualified;
use crate::select::passes::Bar;
use crate::select::rule::Rule;
use crate::training::{
    CodeLevel, CodeLevels, Filter, Level, Loader, Method, MethodName, Training, is_hidden,
};

/// Why production must still compile a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum WhyLeft {
    /// The rule would have spared the compile, had no higher tier inlined the method.
    Disqualified,
    /// The rule excludes it by name, or leaves out what `top-level` would have spared.
    Excluded,
    /// Training compiled it at other tiers, or only inlined it.
    OtherLevel,
    /// Its class belongs to a custom loader, which the assembly run never links.
    CustomLoader,
    /// It has no training record.
    NeverTrained,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Replaced,
    Preloaded,
    Left(WhyLeft),
}

/// A method that production compiled. A log cannot tell overloads of one size apart, so they are one request.
pub(super) struct Request<'a> {
    pub method: &'a LoggedMethod,
    pub logged: LoggedTiers,
    pub records: Vec<&'a Method>,
    is_of_custom_loader: bool,
}

/// Leaves out the compiles of loops and of hidden classes, for which no code is ever stored.
pub(super) fn requests<'a>(
    training: &'a Training,
    run: &'a ProductionRun,
    filter: &Filter,
) -> Result<Vec<Request<'a>>> {
    run.require_every_name()?;
    fit::require_log(training, run)?;
    run.require_compiles()?;
    let mut records = HashMap::<_, Vec<_>>::default();
    training
        .methods
        .iter()
        .for_each(|method| records.entry(method.as_logged()).or_default().push(method));
    let (custom, built_in): (Vec<_>, Vec<_>) =
        training.known_classes().partition(|&(loader, _)| loader == Loader::Custom);
    let mut custom: HashSet<_> = custom.into_iter().map(|(_, class)| class).collect();
    built_in.iter().for_each(|(_, class)| _ = custom.remove(class));

    let scope = training.scope();
    let is_wanted = |name: &MethodName| filter.admits(name) && scope.holds(name);
    let request = |(method, tiers): (&'a LoggedMethod, &LoggedTiers)| {
        let records = records.remove(&(&*method.name, method.bytecode_size)).unwrap_or_default();
        let name = MethodName::spelled(&method.name);
        let is_wanted =
            records.iter().any(|it| is_wanted(&it.name)) || records.is_empty() && is_wanted(&name);
        let is_of_custom_loader = custom.contains(name.class());
        (is_wanted && !is_hidden(name.class())).then_some(Request {
            method,
            logged: *tiers,
            records,
            is_of_custom_loader,
        })
    };
    Ok(run.compiled.iter().filter_map(request).collect())
}

impl Request<'_> {
    /// A load of stored code is a request too, and that of preload code one at tier 4.
    pub fn is_at(&self, tier: Level) -> bool {
        self.logged.whole.contains(tier) || self.is_preloaded_at(tier)
    }

    pub fn was_loaded_at(&self, tier: Level) -> bool {
        self.logged.loaded.contains(CodeLevel::of_tier(tier)) || self.is_preloaded_at(tier)
    }

    fn is_preloaded_at(&self, tier: Level) -> bool {
        tier == Level::C2 && self.logged.loaded.contains(CodeLevel::PRELOAD)
    }

    pub fn answer(&self, rule: &Rule, tier: Level) -> Answer {
        let levels: CodeLevels =
            self.records.iter().flat_map(|it| rule.levels(it).iter()).collect();
        if !self.logged.whole.contains(tier) && levels.contains(CodeLevel::PRELOAD) {
            return Answer::Preloaded;
        } else if let Some(answer) = spares(levels, tier) {
            return answer;
        }
        let without_record =
            if self.is_of_custom_loader { WhyLeft::CustomLoader } else { WhyLeft::NeverTrained };
        Answer::Left(
            self.records
                .iter()
                .map(|method| why_left(rule, method, tier))
                .min()
                .unwrap_or(without_record),
        )
    }
}

/// Preload code runs from the start, so the method never gets as far as asking for tier 2.
pub(super) fn spares(levels: CodeLevels, tier: Level) -> Option<Answer> {
    if levels.contains(CodeLevel::of_tier(tier)) {
        Some(Answer::Replaced)
    } else {
        (tier == Level::LIMITED_PROFILE && levels.contains(CodeLevel::PRELOAD))
            .then_some(Answer::Preloaded)
    }
}

fn why_left(rule: &Rule, method: &Method, tier: Level) -> WhyLeft {
    let would_spare = |rule: &Rule, method: &Method| spares(rule.levels(method), tier).is_some();
    let never_inlined =
        || Method { levels_seen: method.compiles().map(|it| it.level).collect(), ..method.clone() };
    match rule.bar(method) {
        Some(Bar::Excluded(_)) => WhyLeft::Excluded,
        _ if method.loader == Loader::Custom => WhyLeft::CustomLoader,
        _ if is_disqualified(method) && would_spare(rule, &never_inlined()) => {
            WhyLeft::Disqualified
        }
        _ if would_spare(Rule::current(), method) => WhyLeft::Excluded,
        _ => WhyLeft::OtherLevel,
    }
}
