//! `[[not_blocked]]`.

use super::{Blocked, NoEvidence, Outcome, Run};
use crate::analysis::replay::{ClassState, Prediction, Wait, class_names};
use crate::model::expectations::NotBlocked;
use crate::model::production::ProductionRun;

impl<'a> Run<'a> {
    pub(super) fn not_blocked(
        self,
        expected: &'a NotBlocked,
        log: Option<&ProductionRun>,
    ) -> Outcome<'a> {
        let mut methods = self.matching(&expected.methods);
        methods.retain(|method| Prediction::of(method).early_c2);
        if methods.is_empty() {
            return Outcome::NoEvidence(NoEvidence::NoEarlyCompile);
        }
        let state_of = |class: &str| {
            if expected.by.patterns().iter().any(|pattern| pattern.matches_class(class)) {
                ClassState::StatedMissing
            } else {
                ClassState::by_log(log.is_none_or(|log| log.initialised(class)))
            }
        };
        let blocked = methods.iter().filter_map(|&method| {
            let by = class_names(Wait::of(method, state_of).blamed());
            (!by.is_empty()).then_some(Blocked { method, by })
        });
        Outcome::Blocked { early_compiles: methods.len(), blocked: blocked.collect() }
    }
}
