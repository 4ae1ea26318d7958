//! A finding's evidence in words.

use std::fmt;

use crate::findings::finding::{Evidence, Finding};
use crate::findings::found::Site;
use crate::findings::immature_profile::ImmatureProfile;
use crate::findings::inlining_budget::InliningBudget;
use crate::findings::order_dependent_inlining::OrderDependentInlining;
use crate::findings::polluted_bimorphic::PollutedBimorphic;
use crate::findings::refused::MissingProfile;
use crate::findings::virtual_site::ReceiverCounts;
use crate::output::{Printable, counted, listed_up_to, percent};
use crate::training::Method;

/// How many names a sentence lists before it counts the rest.
const NAMES_IN_A_SENTENCE: usize = 3;

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match &self.evidence {
            Evidence::ErasedReceivers(it) => format!(
                "About {} calls were erased and {} are left, for {} invocations of the method.",
                it.erased_calls, it.calls_left, it.profile_invocations
            ),
            Evidence::MissingProfile(evidence) => without_profile(evidence),
            Evidence::RareCall(it) => format!(
                "Training made {} in {} invocations of the method.",
                counted(it.calls as usize, "call"),
                it.profile_invocations
            ),
            Evidence::OrderDependentInlining(evidence) => order_dependent(self.method, evidence),
            Evidence::ImmatureProfile(evidence) => immature(evidence),
            Evidence::PollutedBimorphic(evidence) => polluted(evidence),
            Evidence::Megamorphic(counts) => format!(
                "{}. C2 needs {}% on one class, or all on two.",
                shares(counts),
                counts.major_receiver_percent
            ),
            Evidence::InliningBudget(evidence) => over_budget(evidence),
        })
    }
}

impl fmt::Display for Site<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bytecode {}", self.bci)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

fn order_dependent(method: &Method, evidence: &OrderDependentInlining<'_>) -> String {
    let callers = evidence.callers.iter().map(|early| {
        if early.site_in == early.caller {
            format!("{} at {}", early.caller.short(), early.site)
        } else {
            early.caller.short().to_string()
        }
    });
    format!(
        "Its {} bytecodes compile to {} bytes, over InlineSmallCode ({}), so {} refused it. {} met it before it had code and inlined it: {}.",
        method.bytecode_size,
        evidence.code_size,
        evidence.inline_small_code,
        counted(evidence.refused_by.len(), "caller"),
        counted(evidence.callers.len(), "caller"),
        listed_up_to(NAMES_IN_A_SENTENCE, evidence.callers.len(), callers),
    )
}

fn immature(evidence: &ImmatureProfile<'_>) -> String {
    let lost = &evidence.calls_lost;
    let calls =
        lost.iter().map(|call| format!("{} ({} times)", call.site.callee.short(), call.count));
    format!(
        "Its profile has {} of the {} invocations that make it mature, which loses {}: {}.",
        evidence.profile_invocations,
        evidence.mature_invocations,
        counted(lost.len(), "call"),
        listed_up_to(NAMES_IN_A_SENTENCE, lost.len(), calls),
    )
}

fn without_profile(evidence: &MissingProfile) -> String {
    let lost = &evidence.calls_lost;
    let calls = lost
        .iter()
        .map(|call| format!("{} in {}", Printable(&call.callee), Printable(&call.caller)));
    format!(
        "C2 left out {} of code without a stored profile: {}.",
        counted(lost.len(), "call"),
        listed_up_to(NAMES_IN_A_SENTENCE, lost.len(), calls)
    )
}

fn polluted(evidence: &PollutedBimorphic<'_>) -> String {
    let stray = match evidence.candidate_count {
        0 => "No other class in the cache could have got the other calls: it is a lambda or was left out, \
              or calls were counted without their receiver"
            .into(),
        count => format!(
            "Classes in the cache that could have got the other calls: {}",
            listed_up_to(NAMES_IN_A_SENTENCE, count, &evidence.candidates)
        ),
    };
    format!("{}. {stray}.", shares(&evidence.counts))
}

/// `5120 calls: 2550 (49.8%) on A, 2550 (49.8%) on B and 20 (0.4%) on neither`
fn shares(counts: &ReceiverCounts<'_>) -> String {
    let ReceiverCounts { calls, receivers, other_calls, .. } = *counts;
    let share = |count: u64| format!("{count} ({:.1}%)", percent(count, calls));
    let [first, second] = [&receivers[0], &receivers[1]]
        .map(|row| format!("{} on {}", share(row.count.into()), row.class));
    format!("{calls} calls: {first}, {second} and {} on neither", share(other_calls))
}

fn over_budget(evidence: &InliningBudget<'_>) -> String {
    let mut callees: Vec<_> = evidence.calls_left_out.iter().map(|call| call.site.callee).collect();
    callees.sort_unstable();
    callees.dedup();
    format!(
        "By estimate it reaches {} nodes (limit {}) and {} inlined bytecodes (limit {}), which likely leaves out {}, to {}.",
        evidence.estimated_nodes,
        evidence.node_limit,
        evidence.estimated_bytecodes,
        evidence.bytecode_limit,
        counted(evidence.calls_left_out.len(), "hot call"),
        listed_up_to(
            NAMES_IN_A_SENTENCE,
            callees.len(),
            callees.iter().map(|callee| callee.short())
        ),
    )
}
