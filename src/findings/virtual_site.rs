//! The busy sites in C2 code that stay virtual calls, which two kinds of finding share out.

use foldhash::HashMap;
use serde::Serialize;

use super::found::Found;
use super::program::{Binding, Program};
use crate::output::percent;
use crate::training::{Call, ClassName, Level, Method, MethodName, Receiver};

pub(super) struct VirtualSite<'t> {
    pub method: &'t Method,
    pub call: &'t Call,
    pub counts: ReceiverCounts<'t>,
}

/// How the calls at a virtual site divide among its receivers.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct ReceiverCounts<'t> {
    pub(crate) calls: u64,
    pub(crate) receivers: &'t [Receiver],
    pub(crate) other_calls: u64,
    /// The share on one class at which C2 would bet on it.
    #[serde(skip)]
    pub(crate) major_receiver_percent: u8,
}

pub(super) fn all<'t>(program: &Program<'t>) -> Vec<VirtualSite<'t>> {
    let mut compiles_that_met = HashMap::<_, Vec<_>>::default();
    for root in program.methods {
        for callee in root.inline_sizes.iter().filter_map(|entry| entry.callee.as_ref()) {
            compiles_that_met.entry(callee).or_default().push(root);
        }
    }

    let stays_virtual_where_inlined = |method: &Method, call: &Call| {
        let mut roots = compiles_that_met.get(&method.name).into_iter().flatten();
        roots.any(|root| search_for_target(program, root, method, call) == Search::NotFound)
    };

    let mut sites = Vec::new();
    for (id, method) in program.in_c2_code().filter(|(_, method)| program.is_mature(method)) {
        for edge in
            program.calls(id).iter().filter(|edge| matches!(edge.binding, Binding::Dispatched))
        {
            let (call, calls) = (edge.call, edge.call.total());
            if let [_, _, further @ ..] = &call.receivers[..]
                && calls >= program.thresholds.min_site_count
                && !is_intrinsic(call)
                && (method.highest_top_level() == Level::C2
                    || stays_virtual_where_inlined(method, call))
            {
                let counts = ReceiverCounts {
                    calls,
                    receivers: &call.receivers,
                    other_calls: Receiver::total(further, call.count),
                    major_receiver_percent: program.thresholds.type_profile_major_receiver_percent,
                };
                sites.push(VirtualSite { method, call, counts });
            }
        }
    }
    sites
}

/// C2 has code of its own for these, whatever the profile says.
pub(super) fn is_intrinsic(call: &Call) -> bool {
    call.callee.selector() == "getClass()Ljava/lang/Class;"
        || call.callee.as_str() == "java.lang.Object::hashCode()I"
}

#[derive(PartialEq)]
enum Search {
    Found,
    NotFound,
    /// The analysis is over its bound, and will end in an error.
    OutOfEffort,
}

/// Where a method is inlined, its caller may know the receiver's class. The compile has then
/// asked for the size of some implementation.
fn search_for_target(
    program: &Program<'_>,
    root: &Method,
    inlined: &Method,
    call: &Call,
) -> Search {
    if !program.effort().spend(root.inline_sizes.len()) {
        return Search::OutOfEffort;
    }
    let selector = call.callee.selector();
    // The first test is the cheap one.
    let implements_it = |callee: &MethodName| {
        callee.as_str().ends_with(selector)
            && callee.selector() == selector
            && *callee != inlined.name
    };
    let mut considered = root.inline_sizes.iter().filter_map(|entry| entry.callee.as_ref());
    if considered.any(implements_it) { Search::Found } else { Search::NotFound }
}

impl<'t> VirtualSite<'t> {
    /// The classes in the cache that could be a receiver, besides the first two.
    pub fn other_subtypes<'s>(
        &'s self,
        program: &'s Program<'t>,
    ) -> impl Iterator<Item = &'t ClassName> + 's {
        let subtypes = program
            .hierarchy
            .concrete_subtypes(self.call.callee.class())
            .take_while(|_| program.effort().spend(1));
        subtypes.filter(|&class| self.counts.receivers[..2].iter().all(|row| row.class != *class))
    }

    pub fn other_subtype_count(&self, program: &Program<'t>) -> usize {
        let (hierarchy, class) = (&program.hierarchy, self.call.callee.class());
        let receivers = self.counts.receivers[..2].iter();
        let among_them =
            receivers.filter(|row| hierarchy.is_concrete_subtype(row.class.as_str(), class));
        hierarchy.concrete_subtypes(class).len().saturating_sub(among_them.count())
    }

    /// Whether it has two real receivers, rather than many.
    pub fn is_polluted(&self, program: &Program<'t>) -> bool {
        let is_stray = percent(self.counts.other_calls, self.counts.calls)
            <= program.thresholds.stray_percent.into();
        let has_two_rows = self.counts.receivers.len() == 2;
        is_stray
            || has_two_rows
                && program.hierarchy.knows(self.call.callee.class())
                && self.other_subtypes(program).next().is_none()
    }

    pub fn found<E>(&self, evidence: E) -> Found<'t, E> {
        Found { method: self.method, site: Some(self.call.into()), evidence }
    }
}

pub(super) fn megamorphic<'t>(
    program: &Program<'t>,
    sites: &[VirtualSite<'t>],
) -> Vec<Found<'t, ReceiverCounts<'t>>> {
    sites
        .iter()
        .filter(|site| !site.is_polluted(program))
        .map(|site| site.found(site.counts))
        .collect()
}
