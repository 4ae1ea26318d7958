//! `[[selected]]`, `[[not_selected]]` and `[[at_least]]`.

use super::Run;
use super::expectations::stated::{AtLeast, Selected, Spares};
use super::outcome::{Judged, NoEvidence, Outcome};
use crate::error::Result;
use crate::methods::Methods;
use crate::output::Share;
use crate::production::ProductionRun;
use crate::select::{Score, TierScore};
use crate::training::{CodeLevel, Filter, Method};

impl Judged<'_> {
    /// At the level, or at any. Where the cache has compiled methods, those count, and not the rule.
    pub(super) fn is_selected(&self, level: Option<CodeLevel>) -> bool {
        let levels = match self.method.stored_code {
            Some(_) => self.method.stored_levels(),
            None => self.outcome.levels,
        };
        level.map_or(!levels.is_empty(), |level| levels.contains(level))
    }
}

impl<'a> Run<'a, '_> {
    pub(super) fn spares(self, expected: &Spares, run: &'a ProductionRun) -> Result<Outcome<'a>> {
        let mut score = Score::of_applied(self.rule, run, &expected.methods)?;
        if let Some(tier) = expected.level {
            score = score.at_level(CodeLevel::of_tier(tier));
        }
        let tiers = Vec::from_iter(
            score
                .production
                .into_iter()
                .filter(|it| expected.level.is_none_or(|tier| tier == it.level)),
        );
        let compiles = Share {
            part: tiers.iter().map(|it| it.spared().part).sum(),
            whole: tiers.iter().map(|it| it.requested).sum(),
        };
        // As in the score's table: only the row for all tiers has the compiles that no rule can spare.
        let time = TierScore::all_seconds(&tiers).map(|it| {
            (it.spared, if expected.level.is_some() { it.requested() } else { it.all() })
        });
        Ok(match (expected.min_time, time) {
            _ if compiles.whole == 0 => NoEvidence::NothingRequested.into(),
            (Some(_), None) => NoEvidence::LogWithoutTimes.into(),
            _ => Outcome::Spares {
                compiles: expected.min.map(|least| (compiles, least)),
                time: time.zip(expected.min_time),
                left: score.left,
            },
        })
    }

    /// Hottest first.
    pub(super) fn matching(self, filter: &Filter) -> Vec<&'a Method> {
        Methods::of(self.training, |method| filter.admits(&method.name)).methods
    }

    pub(super) fn judged(self, method: &'a Method) -> Judged<'a> {
        Judged { method, outcome: self.rule.outcome(method) }
    }

    /// The matching methods that are selected, and the others.
    fn split(
        self,
        filter: &Filter,
        level: Option<CodeLevel>,
    ) -> (Vec<Judged<'a>>, Vec<Judged<'a>>) {
        let without_record =
            self.training.compiled_without_record.iter().filter(|it| filter.admits(&it.name));
        let judged =
            self.matching(filter).into_iter().chain(without_record).map(|it| self.judged(it));
        judged.partition(|judged| judged.is_selected(level))
    }

    pub(super) fn selected(self, expected: &Selected, should_be: bool) -> Outcome<'a> {
        let (selected, others) = self.split(&expected.methods, expected.level);
        Outcome::Selected {
            matching: selected.len() + others.len(),
            selected: selected.len(),
            wrong: if should_be { others } else { selected },
        }
    }

    pub(super) fn at_least(self, expected: &AtLeast) -> Outcome<'a> {
        if expected.count == 0 {
            return NoEvidence::CannotFail.into();
        }
        let (selected, others) = self.split(&expected.methods, Some(expected.level));
        let short_by = expected.count.saturating_sub(selected.len());
        Outcome::AtLeast {
            selected: selected.len(),
            matching: selected.len() + others.len(),
            short_by,
            nearest: others.into_iter().take(short_by).collect(),
        }
    }
}
