//! Expectations that compare a run with an earlier one.

use foldhash::HashMap;

use super::outcome::Lost;
use super::{Judged, Loss, NoEvidence, Outcome, Run};
use crate::analysis::terms::is_selectable;
use crate::model::expectations::Baseline;
use crate::model::training::{Method, Training};

impl<'a> Run<'a> {
    pub(super) fn keeps_level(self, expected: &Baseline, baseline: &'a Training) -> Outcome<'a> {
        let is_at_level = |judged: &Judged<'_>| judged.is_selected(Some(expected.level()));
        let mut guarded = Run { training: baseline, ..self }.matching(&expected.methods);
        guarded.retain(|method| {
            is_at_level(&self.judged(method)) && method.profiled_count() >= expected.min_count
        });
        if guarded.is_empty() {
            return Outcome::NoEvidence(NoEvidence::NothingInBaseline);
        }
        let selectable = self.training.methods.iter().filter(|method| is_selectable(method));
        let by_name: HashMap<_, _> = selectable.map(|method| (&method.name, method)).collect();
        let lost = guarded.iter().filter_map(|&earlier: &&Method| {
            let now = by_name.get(&earlier.name).map(|method| self.judged(method));
            (!now.as_ref().is_some_and(is_at_level)).then_some(Lost { earlier, now })
        });
        Outcome::Lost(Loss { guarded: guarded.len(), lost: lost.collect() })
    }
}
