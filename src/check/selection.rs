//! `[[selected]]`, `[[not_selected]]` and `[[at_least]]`.

use super::Run;
use super::expectations::stated::{AtLeast, Selected, Spares};
use super::outcome::{Judged, NoEvidence, Outcome};
use crate::error::Result;
use crate::methods::Methods;
use crate::production::ProductionRun;
use crate::select::Score;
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

impl<'a> Run<'a> {
    pub(super) fn spares(self, expected: &Spares, run: &'a ProductionRun) -> Result<Outcome<'a>> {
        let score = Score::of(self.rule, self.training, run, &expected.methods)?
            .at_level(CodeLevel::of_tier(expected.level));
        let spared = score.production[expected.level.index() - 1].spared();
        Ok(match spared.whole {
            0 => NoEvidence::NothingRequested.into(),
            _ => Outcome::Spares { spared, least: expected.min, left: score.left },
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
