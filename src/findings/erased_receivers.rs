//! A call whose counts the JVM erased when it left its receivers, such as lambdas, out of the cache.

use std::collections::BTreeMap;

use serde::Serialize;

use super::found::Found;
use super::observed::Observed;
use super::program::{Program, frequency};
use super::virtual_site::is_intrinsic;

/// A call that C2 may take for rare, because its counts were erased.
#[derive(Debug, Serialize)]
pub struct ErasedReceivers {
    /// An estimate, from the counts of the branches around it.
    pub(crate) erased_calls: u32,
    pub(crate) calls_left: u64,
    pub(crate) profile_invocations: u32,
}

/// The hot ones, and all that production is seen to have lost for it.
pub(super) fn find<'t>(
    program: &Program<'t>,
    observed: Option<&Observed<'t>>,
) -> Vec<Found<'t, ErasedReceivers>> {
    let limits = &program.thresholds;
    let mut sites = BTreeMap::new();
    for (id, method) in program.in_c2_code() {
        let erased = method.profile.iter().flat_map(|profile| profile.erased_sites());
        let hot = erased.filter(|it| {
            it.removed_calls.map(u64::from) >= Some(limits.min_site_count) && !is_intrinsic(it)
        });
        sites.extend(hot.map(|call| ((id, call.bci), call)));
    }
    sites.extend(observed.iter().flat_map(|it| &it.taken_for_rare).filter(|&(&(id, _), call)| {
        let method = program.method(id);
        program.is_mature(method) && frequency(method, call) >= limits.min_inline_frequency_ratio
    }));
    let found = sites.into_iter().filter_map(|((id, _), call)| {
        let method = program.method(id);
        let evidence = ErasedReceivers {
            erased_calls: call.removed_calls?,
            calls_left: call.total(),
            profile_invocations: method.profile_counts?.invocations,
        };
        Some(Found { method, site: Some(call.into()), evidence })
    });
    found.collect()
}
