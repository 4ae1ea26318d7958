//! A method inlined by C2 whose profile is too young for C2 to inline its frequent calls.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::program::{Binding, MethodId, Program};
use super::{Description, Finding, Kind, NAMES_IN_A_SENTENCE, Site};
use crate::model::training::{Level, Method};
use crate::report::prose::{counted, listed_up_to};

const DESCRIPTION: Description = Description {
    kind: Kind::ImmatureProfile,
    cost: "C2 reads every call count in it as unknown and leaves those calls out of line, in production too.",
    advice: "Call this method more often in training before its callers reach C2, or lower -XX:ProfileMaturityPercentage.",
};

#[derive(Debug, Serialize)]
pub(super) struct Evidence<'t> {
    profile_invocations: u32,
    profile_loops: u32,
    mature_invocations: u64,
    calls_lost: Vec<LostCall<'t>>,
}

#[derive(Debug, Serialize)]
struct LostCall<'t> {
    #[serde(flatten)]
    site: Site<'t>,
    count: u64,
}

pub(super) fn find<'t>(program: &Program<'t>) -> Vec<Finding<'t>> {
    let mut code_sizes = HashMap::default();
    for entry in program.methods.iter().flat_map(|method| &method.inline_sizes) {
        if let Some(callee) = entry.callee.as_ref().and_then(|name| program.find(name)) {
            code_sizes
                .entry(callee)
                .and_modify(|size| *size = entry.size.max(*size))
                .or_insert(entry.size);
        }
    }
    // With a C2 compile of its own, a record cannot show that the method was inlined.
    let inlined = program
        .in_c2_code()
        .filter(|(_, method)| method.highest_top_level() < Level::C2 && !program.is_mature(method));
    inlined.filter_map(|(id, method)| finding(program, id, method, &code_sizes)).collect()
}

/// `code_sizes` has the callees that some compile asked about: C2 never met the others.
fn finding<'t>(
    program: &Program<'t>,
    id: MethodId,
    method: &'t Method,
    code_sizes: &HashMap<MethodId, u32>,
) -> Option<Finding<'t>> {
    let counts = method.profile_counts?;
    let lost = program.calls(id).iter().filter_map(|edge| {
        let Binding::Fixed(Some(target)) = edge.binding else { return None };
        let (callee, code_size) = (program.method(target), *code_sizes.get(&target)?);
        let would_inline =
            |frequency| program.would_inline(Some(method), callee, frequency, code_size);
        let is_lost = would_inline(Some(edge.frequency)) && !would_inline(None);
        (is_lost && !callee.traits.is_intrinsic).then(|| LostCall {
            site: Site { callee: &callee.name, ..edge.call.into() },
            count: edge.call.total(),
        })
    });
    let mut calls_lost: Vec<_> = lost.collect();
    calls_lost.sort_by_key(|call| Reverse(call.count));
    let hottest = calls_lost.first()?.site;

    let mature_invocations = program.thresholds.mature_invocations();
    let proof = format!(
        "Its profile has {} of the {mature_invocations} invocations that make it mature, which loses {}: {}.",
        counts.invocations,
        counted(calls_lost.len(), "call"),
        listed_up_to(
            NAMES_IN_A_SENTENCE,
            calls_lost.len(),
            calls_lost.iter().map(|call| format!(
                "{} ({} times)",
                call.site.callee.short(),
                call.count
            ))
        ),
    );
    let evidence = Evidence {
        profile_invocations: counts.invocations,
        profile_loops: counts.loops,
        mature_invocations,
        calls_lost,
    };
    Some(DESCRIPTION.finding(
        method,
        Some(hottest),
        super::Evidence::ImmatureProfile(evidence),
        proof,
    ))
}
