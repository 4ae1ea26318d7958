//! The two kinds of finding that only a log of production shows.

use serde::Serialize;

use super::found::Found;
use super::observed::{Observed, UnprofiledCall};
use super::program::{Program, frequency};

/// Calls that C2 left out of methods without a stored profile, which it had inlined into this one.
#[derive(Debug, Serialize)]
pub struct MissingProfile {
    pub(crate) calls_lost: Vec<UnprofiledCall>,
}

/// A call that C2 left out, and that was rare in training.
#[derive(Debug, Serialize)]
pub struct RareCall {
    pub(crate) calls: u64,
    pub(crate) profile_invocations: u32,
}

pub(super) fn missing_profiles<'t>(
    program: &Program<'t>,
    observed: Option<&Observed<'t>>,
) -> Vec<Found<'t, MissingProfile>> {
    let found = observed.iter().flat_map(|it| &it.without_profile).map(|(&id, calls)| Found {
        method: program.method(id),
        site: None,
        evidence: MissingProfile { calls_lost: calls.iter().cloned().collect() },
    });
    found.collect()
}

pub(super) fn rare_calls<'t>(
    program: &Program<'t>,
    observed: Option<&Observed<'t>>,
) -> Vec<Found<'t, RareCall>> {
    let found =
        observed.iter().flat_map(|it| &it.taken_for_rare).filter_map(|(&(id, _), &call)| {
            let method = program.method(id);
            let evidence = RareCall {
                calls: call.total() + u64::from(call.removed_calls.unwrap_or(0)),
                profile_invocations: method.profile_counts?.invocations,
            };
            let is_rare = frequency(method, call) < program.thresholds.min_inline_frequency_ratio;
            (is_rare && program.is_mature(method)).then(|| Found {
                method,
                site: Some(call.into()),
                evidence,
            })
        });
    found.collect()
}
