//! How much a finding matters: whether production shows it, and whether a user can do anything about it.

use super::finding::{Evidence, Finding};
use super::observed::Observed;
use super::program::Program;
use crate::own::OwnCode;
use crate::training::Training;

/// `None` if the log does not show C2's decision.
pub(super) fn is_confirmed(
    finding: &Finding<'_>,
    program: &Program<'_>,
    observed: &Observed<'_>,
) -> Option<bool> {
    let method = program.find(&finding.method.name)?;
    match &finding.evidence {
        Evidence::ErasedReceivers(_) => observed.takes_for_rare(method, &[finding.site?.bci]),
        Evidence::ImmatureProfile(it) => observed.takes_for_rare(
            method,
            &Vec::from_iter(it.calls_lost.iter().map(|call| call.site.bci)),
        ),
        Evidence::PollutedBimorphic(_) | Evidence::Megamorphic(_) => {
            observed.stays_virtual(method, finding.site?.bci)
        }
        Evidence::OrderDependentInlining(it) => {
            let roots =
                it.callers.iter().filter_map(|early| observed.root(program.find(early.caller)?));
            roots.map(|root| root.inlined.contains(&method)).max()
        }
        Evidence::InliningBudget(_) => observed.root(method).map(|root| root.is_over_budget),
        Evidence::MissingProfile(_) | Evidence::RareCall(_) => Some(true),
    }
}

/// Whether an option is known to help, or the change is one to the team's own code or training.
/// Where own code is not known, any of the application could be.
pub(super) fn is_actionable(
    finding: &Finding<'_>,
    training: &Training,
    own: Option<&OwnCode<'_>>,
) -> bool {
    let is_own = |class| own.is_some_and(|own| own.has_class(class));
    let is_in_own_code = own.map_or(training.is_application_method(finding.method), |own| {
        own.has_method(finding.method)
    });
    finding.confirmed != Some(false)
        && match &finding.evidence {
            Evidence::ErasedReceivers(_) => true,
            Evidence::ImmatureProfile(_) | Evidence::MissingProfile(_) => {
                finding.confirmed == Some(true)
            }
            Evidence::PollutedBimorphic(it) => {
                // Where nearly any class could be the stray, an own one among them says nothing.
                let is_whole_list = it.candidates.len() == it.candidate_count;
                is_in_own_code || is_whole_list && it.candidates().any(is_own)
            }
            Evidence::InliningBudget(_) => is_in_own_code,
            Evidence::OrderDependentInlining(_)
            | Evidence::Megamorphic(_)
            | Evidence::RareCall(_) => false,
        }
}
