//! A C2 compile that probably ran out of nodes or inlined bytecodes.

use serde::Serialize;

use super::inline_tree::InlineTree;
use super::program::Program;
use super::{Description, Finding, Kind, NAMES_IN_A_SENTENCE, Site};
use crate::model::training::MethodName;
use crate::report::prose::{counted, listed_up_to};

const DESCRIPTION: Description = Description {
    kind: Kind::InliningBudget,
    cost: "Past the limit C2 refuses even small hot callees, so objects escape and checks stay in loops.",
    advice: "Split the method, or keep a heavy callee out of it with -XX:CompileCommand=dontinline.",
};

/// About the estimate's usual error. A compile that would fit with this much more room is not reported.
const MARGIN_PERCENT: u64 = 10;

#[derive(Debug, Serialize)]
pub(super) struct Evidence<'t> {
    /// At the point where inlining stopped, and for what was parsed after it.
    estimated_nodes: u64,
    node_limit: u32,
    estimated_bytecodes: u64,
    bytecode_limit: u32,
    calls_left_out: Vec<LeftOut<'t>>,
}

#[derive(Debug, Serialize)]
struct LeftOut<'t> {
    caller: &'t MethodName,
    #[serde(flatten)]
    site: Site<'t>,
    count: u64,
}

pub(super) fn find<'t>(program: &Program<'t>) -> Vec<Finding<'t>> {
    program.inline_trees().iter().filter_map(|tree| finding(program, tree)).collect()
}

fn finding<'t>(program: &Program<'t>, tree: &InlineTree<'t>) -> Option<Finding<'t>> {
    let limits = &program.thresholds;
    let hot =
        || tree.over_budget.iter().filter(|call| call.frequency >= limits.inline_frequency_ratio);
    hot().next()?;
    InlineTree::grow(program, tree.root, MARGIN_PERCENT).over_budget.first()?;
    let left_out = hot().map(|it| LeftOut {
        caller: &program.method(it.caller).name,
        site: Site { callee: &program.method(it.callee).name, ..it.call.into() },
        count: it.call.total(),
    });
    let evidence = Evidence {
        estimated_nodes: tree.size.nodes,
        node_limit: limits.node_count_inlining_cutoff,
        estimated_bytecodes: tree.size.bytecodes,
        bytecode_limit: limits.desired_method_limit,
        calls_left_out: left_out.collect(),
    };

    let mut callees: Vec<_> = evidence.calls_left_out.iter().map(|call| call.site.callee).collect();
    callees.sort_unstable();
    callees.dedup();
    let proof = format!(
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
    );
    let site = hot().find(|it| it.caller == tree.root).map(|it| it.call.into());
    Some(DESCRIPTION.finding(
        program.method(tree.root),
        site,
        super::Evidence::InliningBudget(evidence),
        proof,
    ))
}
