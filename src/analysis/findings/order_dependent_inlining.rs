//! A callee too big to inline, which some callers met before it was compiled.

use std::collections::BTreeMap;

use serde::Serialize;

use super::program::{MethodId, Program};
use super::{Description, Finding, Kind, NAMES_IN_A_SENTENCE, Site};
use crate::model::training::MethodName;
use crate::report::prose::{counted, listed_up_to};

const DESCRIPTION: Description = Description {
    kind: Kind::OrderDependentInlining,
    cost: "Production reuses the stored 0, so each of those callers gets a copy of this big method at every start.",
    advice: "Make it smaller, or keep it out of line and measure: aotscope directives CACHE",
};

#[derive(Debug, Serialize)]
pub(super) struct Evidence<'t> {
    /// The largest that a caller saw.
    code_size: u32,
    inline_small_code: u32,
    /// The compiles that saw no code yet, and inlined it.
    callers: Vec<EarlyCaller<'t>>,
    refused_by: Vec<&'t MethodName>,
}

#[derive(Debug, Serialize)]
struct EarlyCaller<'t> {
    caller: &'t MethodName,
    /// The caller, or a method inlined into it.
    site_in: &'t MethodName,
    #[serde(flatten)]
    site: Site<'t>,
}

pub(super) fn find<'t>(program: &Program<'t>) -> Vec<Finding<'t>> {
    let mut big: BTreeMap<MethodId, Evidence<'t>> = BTreeMap::new();
    for caller in program.methods {
        for entry in
            caller.inline_sizes.iter().filter(|entry| entry.size > program.inline_small_code)
        {
            let Some(callee) = entry.callee.as_ref().and_then(|name| program.find(name)) else {
                continue;
            };
            let new = || Evidence {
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
    for tree in program.inline_trees() {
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
    let finding = |(callee, evidence): (MethodId, Evidence<'t>)| {
        let method = program.method(callee);
        let callers = evidence.callers.iter().map(|early| match early.site_in {
            site_in if site_in == early.caller => {
                format!("{} at {}", early.caller.short(), early.site)
            }
            _ => early.caller.short().to_string(),
        });
        let proof = format!(
            "Its {} bytecodes compile to {} bytes, over InlineSmallCode ({}), so {} refused it. {} met it before it had code and inlined it: {}.",
            method.bytecode_size,
            evidence.code_size,
            evidence.inline_small_code,
            counted(evidence.refused_by.len(), "caller"),
            counted(evidence.callers.len(), "caller"),
            listed_up_to(NAMES_IN_A_SENTENCE, evidence.callers.len(), callers),
        );
        DESCRIPTION.finding(method, None, super::Evidence::OrderDependentInlining(evidence), proof)
    };
    big.into_iter().map(finding).collect()
}
