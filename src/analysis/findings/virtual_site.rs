//! The hot sites in C2 code that stay virtual calls, which two kinds of finding share out.

use foldhash::HashMap;
use serde::Serialize;

use super::program::{Binding, Program};
use crate::model::training::{Call, ClassName, Level, Method, Receiver};
use crate::report::prose::percent;

pub(super) struct VirtualSite<'t> {
    pub method: &'t Method,
    pub call: &'t Call,
    pub counts: Counts<'t>,
}

#[derive(Debug, Serialize)]
pub(super) struct Counts<'t> {
    pub calls: u64,
    /// At least two, commonest first.
    pub receivers: &'t [Receiver],
    /// The calls to any class but the first two.
    pub other_calls: u64,
}

pub(super) fn all<'t>(program: &Program<'t>) -> Vec<VirtualSite<'t>> {
    let mut compiles_that_met = HashMap::<_, Vec<_>>::default();
    for root in program.methods {
        for callee in root.inline_sizes.iter().filter_map(|entry| entry.callee.as_ref()) {
            compiles_that_met.entry(callee).or_default().push(root);
        }
    }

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
                    || compiles_that_met
                        .get(&method.name)
                        .into_iter()
                        .flatten()
                        .any(|root| !found_a_target(program, root, method, call)))
            {
                let counts = Counts {
                    calls,
                    receivers: &call.receivers,
                    other_calls: Receiver::total(further, call.count),
                };
                sites.push(VirtualSite { method, call, counts });
            }
        }
    }
    sites
}

/// C2 has code of its own for these, whatever the profile says.
fn is_intrinsic(call: &Call) -> bool {
    call.callee.selector() == "getClass()Ljava/lang/Class;"
        || call.callee.as_str() == "java.lang.Object::hashCode()I"
}

/// Where a method is inlined, its caller may know the receiver's class. The compile has then
/// asked for the size of some implementation.
fn found_a_target(program: &Program<'_>, root: &Method, inlined: &Method, call: &Call) -> bool {
    let selector = call.callee.selector();
    let mut considered = root.inline_sizes.iter().filter_map(|entry| entry.callee.as_ref());
    !program.effort().spend(root.inline_sizes.len())
        || considered.any(|callee| {
            callee.as_str().ends_with(selector)
                && callee.selector() == selector
                && *callee != inlined.name
        })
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

    /// `5120 calls: 2550 (49.8%) on A, 2550 (49.8%) on B and 20 (0.4%) on neither`
    pub fn describe(&self) -> String {
        let Counts { calls, receivers, other_calls } = self.counts;
        let share = |count: u64| format!("{count} ({:.1}%)", percent(count, calls));
        let [first, second] = [&receivers[0], &receivers[1]]
            .map(|row| format!("{} on {}", share(row.count.into()), row.class));
        format!("{calls} calls: {first}, {second} and {} on neither", share(other_calls))
    }
}
