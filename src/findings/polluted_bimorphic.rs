//! A site with two real receivers, where a stray count stops bimorphic inlining.

use serde::Serialize;

use super::found::Found;
use super::program::Program;
use super::virtual_site::{ReceiverCounts, VirtualSite};
use crate::training::ClassName;

/// Every class is a candidate at a site that calls a method of Object.
const MAX_CANDIDATES: usize = 100;

/// A site with two real receivers and a stray count.
#[derive(Debug, Serialize)]
pub struct PollutedBimorphic<'t> {
    #[serde(flatten)]
    pub(crate) counts: ReceiverCounts<'t>,
    /// How many other classes in the cache could be the stray.
    pub(crate) candidate_count: usize,
    pub(crate) candidates: Vec<&'t ClassName>,
}

impl<'t> PollutedBimorphic<'t> {
    /// Up to 100 classes in the cache that could be the stray.
    pub fn candidates(&self) -> impl ExactSizeIterator<Item = &'t str> {
        self.candidates.iter().map(|class| class.as_str())
    }
}

pub(super) fn find<'t>(
    program: &Program<'t>,
    sites: &[VirtualSite<'t>],
) -> Vec<Found<'t, PollutedBimorphic<'t>>> {
    let sites = sites.iter().filter(|site| site.is_polluted(program));
    sites.map(|site| finding(program, site)).collect()
}

fn finding<'t>(program: &Program<'t>, site: &VirtualSite<'t>) -> Found<'t, PollutedBimorphic<'t>> {
    site.found(PollutedBimorphic {
        counts: site.counts,
        candidate_count: site.other_subtype_count(program),
        candidates: site.other_subtypes(program).take(MAX_CANDIDATES).collect(),
    })
}
