//! A busy site with no receiver that C2 can bet on.

use super::program::Program;
use super::{Evidence, Finding};

pub(super) fn find<'t>(program: &Program<'t>) -> Vec<Finding<'t>> {
    let sites = program.virtual_sites().iter().filter(|site| !site.is_polluted(program));
    sites.map(|site| site.finding(Evidence::Megamorphic(site.counts))).collect()
}
