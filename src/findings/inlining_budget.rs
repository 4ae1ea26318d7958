//! A C2 compile that probably ran out of nodes or inlined bytecodes.

use serde::Serialize;

use super::found::{Found, Site};
use super::inline_tree::InlineTree;
use super::program::Program;
use crate::training::MethodName;

/// About the estimate's usual error. A compile that would fit with this much more room is not reported.
const MARGIN_PERCENT: u64 = 10;

/// A C2 compile that probably ran out of room.
#[derive(Debug, Serialize)]
pub struct InliningBudget<'t> {
    /// At the point where inlining stopped, and for what was parsed after it.
    pub(crate) estimated_nodes: u64,
    pub(crate) node_limit: u32,
    pub(crate) estimated_bytecodes: u64,
    pub(crate) bytecode_limit: u32,
    pub(crate) calls_left_out: Vec<LeftOut<'t>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LeftOut<'t> {
    pub caller: &'t MethodName,
    #[serde(flatten)]
    pub site: Site<'t>,
    pub count: u64,
}

pub(super) fn find<'t>(
    program: &Program<'t>,
    trees: &[InlineTree<'t>],
) -> Vec<Found<'t, InliningBudget<'t>>> {
    trees.iter().filter_map(|tree| finding(program, tree)).collect()
}

fn finding<'t>(
    program: &Program<'t>,
    tree: &InlineTree<'t>,
) -> Option<Found<'t, InliningBudget<'t>>> {
    let limits = &program.thresholds;
    let frequent: Vec<_> =
        tree.over_budget.iter().filter(|call| limits.is_frequent(call.frequency)).collect();
    let fits_with_margin =
        || InlineTree::grow(program, tree.root, MARGIN_PERCENT).over_budget.is_empty();
    if frequent.is_empty() || fits_with_margin() {
        return None;
    }
    let left_out = frequent.iter().map(|it| LeftOut {
        caller: &program.method(it.caller).name,
        site: Site { callee: &program.method(it.callee).name, ..it.call.into() },
        count: it.call.total(),
    });
    let evidence = InliningBudget {
        estimated_nodes: tree.size.nodes,
        node_limit: limits.node_count_inlining_cutoff,
        estimated_bytecodes: tree.size.bytecodes,
        bytecode_limit: limits.desired_method_limit,
        calls_left_out: left_out.collect(),
    };
    Some(Found {
        method: program.method(tree.root),
        site: frequent.iter().find(|it| it.caller == tree.root).map(|it| it.call.into()),
        evidence,
    })
}
