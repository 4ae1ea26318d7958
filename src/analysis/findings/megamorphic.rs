//! A hot site with no receiver that C2 can bet on.

use super::program::Program;
use super::virtual_site::{self, VirtualSite};
use super::{Description, Evidence, Finding, Kind};

const DESCRIPTION: Description = Description {
    kind: Kind::Megamorphic,
    cost: "It stays a virtual call, and nothing behind it is inlined.",
    advice: "If production meets fewer types, train with only those. Otherwise test for the commonest type, or give each caller a site of its own.",
};

pub(super) fn find<'t>(program: &Program<'t>) -> Vec<Finding<'t>> {
    let major_percent = program.thresholds.type_profile_major_receiver_percent;
    let finding = |site: VirtualSite<'t>| {
        let proof =
            format!("{}. C2 needs {major_percent}% on one class, or all on two.", site.describe());
        DESCRIPTION.finding(
            site.method,
            Some(site.call.into()),
            Evidence::Megamorphic(site.counts),
            proof,
        )
    };
    virtual_site::all(program)
        .into_iter()
        .filter(|site| !site.is_polluted(program))
        .map(finding)
        .collect()
}
