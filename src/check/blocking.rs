//! `[[not_blocked]]`.

use super::expectations::stated::NotBlocked;
use super::outcome::{Blocked, NoEvidence, Outcome};
use super::{Run, unguarded};
use crate::error::Result;
use crate::production::{ProductionRun, fit};
use crate::replay::{self, Blame, ClassState, Policy, Prediction, Wait};
use crate::training::Fact;

impl<'a> Run<'a, '_> {
    pub(super) fn not_blocked(
        self,
        expected: &'a NotBlocked,
        log: Option<&ProductionRun>,
    ) -> Result<Outcome<'a>> {
        self.training.require_facts(&[Fact::Counts, Fact::TrivialMethods])?;
        if let Some(log) = log {
            fit::require_log(self.training, log)?;
            log.require_initialisations()?;
        }
        let mut methods = self.matching(&expected.methods);
        methods.retain(|method| Prediction::of(method).early_c2);
        if let Some(idle) = unguarded(&expected.methods, methods.iter().copied()) {
            return Ok(NoEvidence::NoEarlyCompile(idle).into());
        }
        if let Some(mistake) = self.mistake_in_by(expected) {
            return Ok(mistake.into());
        }
        // The harness's own methods never run in production, so they wait for nothing that matters.
        let is_harness =
            |class: &str| expected.by.patterns().iter().any(|it| it.matches_class(class));
        methods.retain(|method| !is_harness(method.name.class()));
        if let Some(idle) = unguarded(&expected.methods, methods.iter().copied()) {
            return Ok(NoEvidence::ByCoversGuarded(idle).into());
        }

        let state_of = |class: &str| {
            if is_harness(class) {
                ClassState::StatedMissing
            } else {
                ClassState::by_log(log.is_none_or(|log| log.certainly_initialised(class)))
            }
        };
        let blame = Blame::of(self.training);
        let (mut blocked, mut not_in_log) = (Vec::new(), Vec::new());
        for &method in &methods {
            match Wait::of(&blame, method, state_of) {
                Wait::NeverRan => not_in_log.push(method),
                wait if wait.blamed().is_empty() => {}
                wait => blocked.push(Blocked { method, by: replay::class_names(wait.blamed()) }),
            }
        }
        // A class that is not in the log may only have been cut off it.
        Ok(if blocked.is_empty() && !not_in_log.is_empty() {
            NoEvidence::NotInLog(not_in_log).into()
        } else {
            Outcome::Blocked {
                early_compiles: methods.len(),
                blocked,
                effect: Policy::of(self.training).missing_class,
            }
        })
    }

    fn mistake_in_by(self, expected: &'a NotBlocked) -> Option<NoEvidence<'a>> {
        let classes = || self.training.known_classes().map(|(_, class)| class);
        let mut patterns = expected.by.patterns().iter();
        let idle = patterns.find(|pattern| !classes().any(|class| pattern.matches_class(class)))?;
        Some(if idle.can_be_class() {
            NoEvidence::ByMatchesNoClass(idle)
        } else {
            NoEvidence::ByNamesMethod(idle)
        })
    }
}
