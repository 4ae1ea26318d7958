//! A callee too big to inline, which some callers met before it was compiled.

use std::collections::BTreeMap;

use serde::Serialize;

use super::found::{Found, Site};
use super::inline_tree::InlineTree;
use super::program::{MethodId, Program};
use crate::training::MethodName;

/// A big callee that some callers inlined, because they were compiled first.
#[derive(Debug, Serialize)]
pub struct OrderDependentInlining<'t> {
    pub(crate) code_size: u32,
    pub(crate) inline_small_code: u32,
    pub(crate) callers: Vec<EarlyCaller<'t>>,
    pub(crate) refused_by: Vec<&'t MethodName>,
}

#[derive(Debug, Serialize)]
pub(crate) struct EarlyCaller<'t> {
    pub caller: &'t MethodName,
    /// The caller, or a method inlined into it.
    pub site_in: &'t MethodName,
    #[serde(flatten)]
    pub site: Site<'t>,
}

pub(super) fn find<'t>(
    program: &Program<'t>,
    trees: &[InlineTree<'t>],
) -> Vec<Found<'t, OrderDependentInlining<'t>>> {
    let mut big: BTreeMap<MethodId, OrderDependentInlining<'t>> = BTreeMap::new();
    for caller in program.methods {
        for entry in
            caller.inline_sizes.iter().filter(|entry| entry.size > program.inline_small_code)
        {
            let Some(callee) = entry.callee.as_ref().and_then(|name| program.find(name)) else {
                continue;
            };
            let new = || OrderDependentInlining {
                code_size: 0,
                inline_small_code: program.inline_small_code,
                callers: Vec::new(),
                refused_by: Vec::new(),
            };
            let evidence = big.entry(callee).or_insert_with(new);
            evidence.code_size = evidence.code_size.max(entry.size);
            evidence.refused_by.push(&caller.name);
        }
    }

    // A stored 0 only means that the callee was considered: the tree says whether it got in.
    for tree in trees {
        let caller = program.method(tree.root);
        let met_early = caller
            .inline_sizes
            .iter()
            .filter(|entry| entry.size == 0)
            .filter_map(|entry| program.find(entry.callee.as_ref()?));
        for callee in met_early.filter(|&callee| callee != tree.root) {
            if let (Some(evidence), Some(inlined)) =
                (big.get_mut(&callee), tree.inlined.get(&callee))
            {
                let site_in = &program.method(inlined.caller).name;
                evidence.callers.push(EarlyCaller {
                    caller: &caller.name,
                    site_in,
                    site: inlined.call.into(),
                });
            }
        }
    }

    big.retain(|_, evidence| !evidence.callers.is_empty());
    let finding =
        |(callee, evidence)| Found { method: program.method(callee), site: None, evidence };
    big.into_iter().map(finding).collect()
}
