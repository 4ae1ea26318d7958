//! Expectations that compare a run with earlier ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::expectations::stated::{Baseline, StillHot};
use super::expectations::tolerance::Tolerance;
use super::outcome::{Loss, Lost, NoEvidence, Outcome, PackageLoss};
use super::{Run, unguarded};
use crate::error::Result;
use crate::methods::Methods;
use crate::select::Applied;
use crate::training::{Filter, Level, Method, Training, is_still_hot};

impl<'a> Run<'a, '_> {
    pub(super) fn keeps_level(
        self,
        expected: &'a Baseline,
        baseline: &'a Training,
    ) -> Result<Outcome<'a>> {
        let earlier = Applied::with_own_code(self.rule.rule, baseline, self.own)?;
        let is_at_level = |method: &Method| self.rule.levels(method).contains(expected.level());
        let is_guarded = |method: &Method| {
            earlier.levels(method).contains(expected.level())
                && method.profiled_count() >= expected.min_count
                && expected.methods.admits(&method.name)
        };
        let guarded = Methods::of(baseline, is_guarded).methods;
        Ok(self.loss(&guarded, &expected.methods, expected.max_lost(), is_at_level))
    }

    pub(super) fn keeps_hot(
        self,
        expected: &'a StillHot,
        baselines: &'a [Training],
    ) -> Outcome<'a> {
        let guarded =
            guarded_in_all(&Vec::from_iter(baselines), &expected.methods, expected.or_count);
        self.loss(&guarded, &expected.methods, expected.max_lost(), |it| {
            is_kept(it, expected.or_count)
        })
    }

    fn loss(
        self,
        guarded: &[&'a Method],
        methods: &'a Filter,
        tolerance: Tolerance,
        is_kept: impl Fn(&Method) -> bool,
    ) -> Outcome<'a> {
        if let Some(idle) = unguarded(methods, guarded.iter().copied()) {
            return NoEvidence::NothingInBaseline(idle).into();
        }
        let allowed = tolerance.of(guarded.len());
        if allowed >= guarded.len() {
            return NoEvidence::CannotFail.into();
        }
        let (mut lost, mut packages) = (Vec::new(), BTreeMap::new());
        for &earlier in guarded {
            let name = earlier.name.package();
            let package = packages.entry(name).or_insert(PackageLoss { name, lost: 0, guarded: 0 });
            package.guarded += 1;
            let now = self.training.records_of(&earlier.name);
            if !now.iter().any(&is_kept) {
                package.lost += 1;
                lost.push(Lost { earlier, now: now.first().map(|method| self.judged(method)) });
            }
        }
        let mut packages: Vec<_> =
            packages.into_values().filter(|package| package.lost > 0).collect();
        packages.sort_by_key(|package| Reverse(package.lost));
        Outcome::Lost(Loss { guarded: guarded.len(), allowed, packages, lost })
    }
}

/// What `[[still_hot]]` guards: the methods that have a C2 compile of their own, or else that count,
/// in every one of the runs. Hottest first, by the first run.
pub(super) fn guarded_in_all<'a>(
    runs: &[&'a Training],
    methods: &Filter,
    or_count: Option<u64>,
) -> Vec<&'a Method> {
    let qualifies = |method: &Method| {
        method.highest_top_level() == Level::C2
            || or_count
                .is_some_and(|least| method.profiled_count() >= least && is_still_hot(method))
    };
    let is_guarded = |method: &Method| {
        qualifies(method)
            && methods.admits(&method.name)
            && runs.iter().all(|run| run.records_of(&method.name).iter().any(qualifies))
    };
    runs.first().map(|first| Methods::of(first, is_guarded).methods).unwrap_or_default()
}

/// Tier 2 code does not count what it inlines. Whether a caller gets tier 2 or 3 depends on how busy C2 is,
/// so a method that is guarded for its count is not lost for that.
pub(super) fn is_kept(method: &Method, or_count: Option<u64>) -> bool {
    let is_inlined_uncounted = method.levels_seen.contains(Level::LIMITED_PROFILE)
        && method.compile_at(Level::LIMITED_PROFILE).is_none();
    is_still_hot(method) || or_count.is_some() && is_inlined_uncounted
}
