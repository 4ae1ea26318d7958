//! A site with two real receivers, where a stray count stops bimorphic inlining.

use serde::Serialize;

use super::program::Program;
use super::virtual_site::{self, Counts, VirtualSite};
use super::{Description, Finding, Kind, NAMES_IN_A_SENTENCE};
use crate::model::training::ClassName;
use crate::report::prose::listed_up_to;

const DESCRIPTION: Description = Description {
    kind: Kind::PollutedBimorphic,
    cost: "Any count beside two receivers makes C2 emit a virtual call instead of inlining both, and the cache makes it permanent.",
    advice: "Keep the stray type, often a stub or a warm-up object, away from this site in training.",
};

/// Every class is a candidate at a site that calls a method of Object.
const MAX_CANDIDATES: usize = 100;

#[derive(Debug, Serialize)]
pub(super) struct Evidence<'t> {
    #[serde(flatten)]
    counts: Counts<'t>,
    /// How many other classes in the cache could be the stray.
    candidate_count: usize,
    candidates: Vec<&'t ClassName>,
}

pub(super) fn find<'t>(program: &Program<'t>) -> Vec<Finding<'t>> {
    let sites = virtual_site::all(program).into_iter().filter(|site| site.is_polluted(program));
    sites.map(|site| finding(program, site)).collect()
}

fn finding<'t>(program: &Program<'t>, site: VirtualSite<'t>) -> Finding<'t> {
    let candidate_count = site.other_subtypes(program).count();
    let candidates: Vec<_> = site.other_subtypes(program).take(MAX_CANDIDATES).collect();
    let stray = match candidate_count {
        0 => "No other class in the cache could be the stray: it was left out, as lambdas are, or calls were counted without their receiver".into(),
        _ => format!("Classes in the cache that could be the stray: {}", listed_up_to(NAMES_IN_A_SENTENCE, candidate_count, &candidates)),
    };
    let proof = format!("{}. {stray}.", site.describe());
    let evidence = Evidence { counts: site.counts, candidate_count, candidates };
    DESCRIPTION.finding(
        site.method,
        Some(site.call.into()),
        super::Evidence::PollutedBimorphic(evidence),
        proof,
    )
}
