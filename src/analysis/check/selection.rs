//! `[[selected]]`, `[[not_selected]]` and `[[at_least]]`.

use super::Run;
use super::outcome::{Judged, NoEvidence, Outcome};
use crate::analysis::listing::Methods;
use crate::model::{AtLeast, CodeLevel, Filter, Method, Selected};

impl Judged<'_> {
    /// At the level, or at any.
    pub(super) fn is_selected(&self, level: Option<CodeLevel>) -> bool {
        let levels = self.outcome.levels;
        level.map_or(!levels.is_empty(), |level| levels.contains(level))
    }
}

impl<'a> Run<'a> {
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
        let judged = self.matching(filter).into_iter().map(|method| self.judged(method));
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
