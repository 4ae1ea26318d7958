//! A method inlined by C2 whose profile is too young for C2 to inline its frequent calls.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::found::{Found, Site};
use super::observed::Observed;
use super::program::{Binding, MethodId, Program};
use crate::training::{Method, is_immature};

/// A profile that is too young for C2 to inline its calls.
#[derive(Debug, Serialize)]
pub struct ImmatureProfile<'t> {
    pub(crate) profile_invocations: u32,
    pub(crate) profile_loops: u32,
    pub(crate) mature_invocations: u64,
    pub(crate) calls_lost: Vec<LostCall<'t>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LostCall<'t> {
    #[serde(flatten)]
    pub site: Site<'t>,
    pub count: u64,
}

/// Those that the cache predicts, and all that production is seen to have lost calls in.
pub(super) fn find<'t>(
    program: &Program<'t>,
    observed: Option<&Observed<'t>>,
) -> Vec<Found<'t, ImmatureProfile<'t>>> {
    let mut code_sizes = HashMap::default();
    for entry in program.methods.iter().flat_map(|method| &method.inline_sizes) {
        if let Some(callee) = entry.callee.as_ref().and_then(|name| program.find(name)) {
            code_sizes
                .entry(callee)
                .and_modify(|size| *size = entry.size.max(*size))
                .or_insert(entry.size);
        }
    }
    let mut lost = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (id, _) in
        program.in_c2_code().filter(|(_, method)| is_immature(method, &program.thresholds))
    {
        lost.insert(id, predicted(program, id, &code_sizes).map(|it| (it.site.bci, it)).collect());
    }
    for (&(id, bci), &call) in observed.iter().flat_map(|it| &it.taken_for_rare) {
        if !program.is_mature(program.method(id)) {
            let call = LostCall { site: call.into(), count: call.total() };
            lost.entry(id).or_default().entry(bci).or_insert(call);
        }
    }
    let found = lost
        .into_iter()
        .map(|(id, calls)| finding(program, program.method(id), calls.into_values().collect()));
    found.flatten().collect()
}

/// `code_sizes` has the callees that some compile asked about: C2 never met the others.
fn predicted<'t>(
    program: &Program<'t>,
    id: MethodId,
    code_sizes: &HashMap<MethodId, u32>,
) -> impl Iterator<Item = LostCall<'t>> {
    let method = program.method(id);
    program.calls(id).iter().filter_map(move |edge| {
        let Binding::Fixed(Some(target)) = edge.binding else { return None };
        let (callee, code_size) = (program.method(target), *code_sizes.get(&target)?);
        let would_inline =
            |frequency| program.would_inline(Some(method), callee, frequency, code_size);
        let is_lost = would_inline(Some(edge.frequency))
            && !would_inline(None)
            && !program.is_exception_method(callee, None);
        (is_lost && !callee.traits.is_intrinsic).then(|| LostCall {
            site: Site { callee: &callee.name, ..edge.call.into() },
            count: edge.call.total(),
        })
    })
}

fn finding<'t>(
    program: &Program<'t>,
    method: &'t Method,
    mut calls_lost: Vec<LostCall<'t>>,
) -> Option<Found<'t, ImmatureProfile<'t>>> {
    let counts = method.profile_counts?;
    calls_lost.sort_by_key(|call| Reverse(call.count));
    let commonest = calls_lost.first()?.site;
    let evidence = ImmatureProfile {
        profile_invocations: counts.invocations,
        profile_loops: counts.loops,
        mature_invocations: program.thresholds.mature_invocations(),
        calls_lost,
    };
    Some(Found { method, site: Some(commonest), evidence })
}
