//! A stored profile, site by site.

use crate::output::Column::{Left, Right};
use crate::output::{Page, joined, or_dash, row};
use crate::training::{Call, Invoke, Profile, Receiver};

struct Site {
    bci: u16,
    line: Option<u16>,
    /// `None` where it is unknown or does not apply.
    count: Option<u64>,
    what: String,
    details: Vec<String>,
}

pub(super) fn text(page: &mut Page, profile: &Profile) {
    let mut sites = sites(profile);
    sites.sort_by_key(|site| site.bci);
    if !sites.is_empty() {
        page.heading("Profile by bytecode index");
        let rows = |site: &Site| {
            let details = site.details.iter().map(|detail| row!["", "", "", format!("  {detail}")]);
            [row![site.bci, or_dash(site.line), or_dash(site.count), site.what]]
                .into_iter()
                .chain(details)
                .collect::<Vec<_>>()
        };
        page.table_of_groups(
            [Right("bci"), Right("line"), Right("count"), Left("site")],
            &sites,
            rows,
        );
    }
    let Some(decompiles) = profile.decompiles else {
        page.gap();
        return page.note("Its totals of traps and decompiles are unavailable.");
    };
    if decompiles > 0 || !profile.trap_counts.is_empty() {
        let traps = profile.trap_counts.iter().map(|(reason, count)| format!("{reason} {count}"));
        let traps =
            if profile.trap_counts.is_empty() { "none".into() } else { joined(traps, ", ") };
        page.gap();
        page.line(format_args!("Traps: {traps}. Decompiles: {decompiles}."));
    }
}

fn sites(profile: &Profile) -> Vec<Site> {
    let calls = profile.calls.iter().map(call);
    let type_checks = profile.type_checks.iter().map(|check| Site {
        bci: check.bci,
        line: check.line,
        count: Some(Receiver::total(&check.receivers, check.count)),
        what: "type check".into(),
        details: rows(&check.receivers, check.count),
    });
    let branches = profile.branches.iter().map(|branch| Site {
        bci: branch.bci,
        line: branch.line,
        count: Some(u64::from(branch.taken) + u64::from(branch.not_taken.unwrap_or(0))),
        what: match branch.not_taken {
            Some(not_taken) => {
                format!("branch to {}: {} taken, {not_taken} not", branch.target, branch.taken)
            }
            None => format!("jump to {}", branch.target),
        },
        details: Vec::new(),
    });
    let switches = profile.switches.iter().map(|switch| {
        let taken = switch
            .cases
            .iter()
            .filter(|case| case.count > 0)
            .map(|case| format!("case {}: {}", case.key, case.count));
        Site {
            bci: switch.bci,
            line: switch.line,
            count: Some(
                switch
                    .cases
                    .iter()
                    .map(|case| case.count)
                    .chain([switch.default])
                    .map(u64::from)
                    .sum(),
            ),
            what: format!("switch of {} cases", switch.cases.len()),
            details: taken.chain([format!("default: {}", switch.default)]).collect(),
        }
    });
    let traps = profile.traps.iter().map(|trap| Site {
        bci: trap.bci,
        line: trap.line,
        count: None,
        what: format!("trap: {}{}", trap.reason, if trap.recompiled { ", recompiled" } else { "" }),
        details: Vec::new(),
    });
    calls.chain(type_checks).chain(branches).chain(switches).chain(traps).collect()
}

fn call(call: &Call) -> Site {
    let mut details =
        if call.invoke == Invoke::Handle { Vec::new() } else { rows(&call.receivers, call.count) };
    details.extend(call.removed_calls.map(|calls| {
        format!(
            "about {calls} calls had receivers that were removed from the cache, as lambdas are"
        )
    }));
    Site {
        bci: call.bci,
        line: call.line,
        count: Some(call.total()).filter(|&total| total > 0 || call.removed_calls.is_none()),
        what: format!("invoke{} {}", call.invoke, call.callee),
        details,
    }
}

fn rows(receivers: &[Receiver], others: u32) -> Vec<String> {
    let others = (others > 0 && !receivers.is_empty()).then(|| format!("{others} in no row"));
    receivers
        .iter()
        .map(|receiver| format!("{} {}", receiver.count, receiver.class))
        .chain(others)
        .collect()
}
