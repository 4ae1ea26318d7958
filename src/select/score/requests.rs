//! The compiles that production asked for, and what a rule makes of each.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::error::Result;
use crate::production::{CompileTimes, LoggedMethod, LoggedTiers, ProductionRun, TimesByTier, fit};
use crate::select::applied::Applied;
use crate::select::disqualified::is_disqualified;
use crate::select::passes::Bar;
use crate::select::rule::Rule;
use crate::training::{
    CodeLevel, CodeLevels, Filter, Level, LevelSet, Loader, Method, MethodName, Training, is_hidden,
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
    /// The method meets the conditions of a pass, whose budget had no room for it.
    OverBudget,
    /// Training compiled it at other tiers, or only inlined it.
    OtherLevel,
    /// Its class belongs to a custom loader, which the assembly run never links.
    CustomLoader,
    /// The method has no training record.
    NeverTrained,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Replaced,
    Preloaded,
    Left(WhyLeft),
}

/// A method that production compiled. If the log has no descriptors, overloads of one size are one request.
pub(super) struct Request<'a> {
    pub method: &'a LoggedMethod,
    pub logged: LoggedTiers,
    pub records: Vec<&'a Method>,
    times: Option<&'a TimesByTier>,
    is_of_custom_loader: bool,
    /// No code is ever stored for a hidden class.
    is_hidden: bool,
}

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
    let mut requests = Vec::new();
    for (method, &tiers) in &run.compiled {
        let of_size = records.remove(&(&*method.name, method.bytecode_size)).unwrap_or_default();
        let name = MethodName::spelled(&method.name);
        let mut add = |logged, records: Vec<&'a Method>, times| {
            if records.iter().any(|it| is_wanted(&it.name))
                || records.is_empty() && is_wanted(&name)
            {
                let (is_of_custom_loader, is_hidden) =
                    (custom.contains(name.class()), is_hidden(name.class()));
                requests.push(Request {
                    method,
                    logged,
                    records,
                    times,
                    is_of_custom_loader,
                    is_hidden,
                });
            }
        };
        // A load of stored code shows no descriptor, and nor does a compile that never ended.
        let overloads = run.installed.get(method).filter(|_| tiers.loaded.is_empty());
        let mut unmatched = tiers;
        for (descriptor, times) in overloads.into_iter().flatten() {
            let compiled =
                Level::COMPILED.into_iter().zip(**times).filter(|(_, it)| it.first().is_some());
            let whole: LevelSet = compiled.map(|(tier, _)| tier).collect();
            unmatched.whole = unmatched.whole.iter().filter(|&it| !whole.contains(it)).collect();
            let records =
                of_size.iter().copied().filter(|it| it.name.descriptor() == &**descriptor);
            add(LoggedTiers { whole, ..tiers }, records.collect(), Some(&**times));
        }
        add(unmatched, of_size, None);
    }
    Ok(requests)
}

impl Request<'_> {
    /// A load of stored code is a request too, and that of preload code one at tier 4.
    pub fn is_at(&self, tier: Level) -> bool {
        !self.is_hidden && (self.logged.whole.contains(tier) || self.is_preloaded_at(tier))
    }

    pub fn times_at(&self, tier: Level) -> CompileTimes {
        self.times.map(|it| it[tier.index() - 1]).unwrap_or_default()
    }

    pub fn was_loaded_at(&self, tier: Level) -> bool {
        self.logged.loaded.contains(CodeLevel::of_tier(tier)) || self.is_preloaded_at(tier)
    }

    fn is_preloaded_at(&self, tier: Level) -> bool {
        tier == Level::C2 && self.logged.loaded.contains(CodeLevel::PRELOAD)
    }

    pub fn answer(&self, rule: &Applied<'_, '_>, tier: Level) -> Answer {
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

fn why_left(rule: &Applied<'_, '_>, method: &Method, tier: Level) -> WhyLeft {
    let would_spare = |method: &Method| spares(rule.levels_by_conditions(method), tier).is_some();
    let never_inlined =
        || Method { levels_seen: method.compiles().map(|it| it.level).collect(), ..method.clone() };
    match rule.rule.bar(method) {
        Some(Bar::Excluded(_)) => WhyLeft::Excluded,
        _ if method.loader == Loader::Custom => WhyLeft::CustomLoader,
        _ if would_spare(method) => WhyLeft::OverBudget,
        _ if is_disqualified(method) && would_spare(&never_inlined()) => WhyLeft::Disqualified,
        _ if spares(Rule::current().levels_by_keys(method), tier).is_some() => WhyLeft::Excluded,
        _ => WhyLeft::OtherLevel,
    }
}
