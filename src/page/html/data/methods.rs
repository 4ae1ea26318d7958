//! A row for each trained method, with what `explain` says of it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::tables::{Group, Row, Tables, printable, whose, yes_or_no};
use crate::explain::Explanation;
use crate::findings::{Finding, Kind, describe, label};
use crate::methods::LEFT_OUT;
use crate::output::joined;
use crate::page::overview::Overview;
use crate::replay::{Policy, Prediction, Wait, in_production, wait_in_run};
use crate::select::{consequence, history, stored_code, the_bug};
use crate::summary::Topic;
use crate::training::{Level, Loader, Method, has_reached_c2, is_hot};

#[derive(Serialize)]
pub(super) struct MethodRow {
    #[serde(flatten)]
    row: Row,
    history: String,
    ids: BTreeMap<u8, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    awaited: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lacked: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<FindingText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    callees: Vec<SeenSize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    callers: Vec<SeenSize>,
}

#[derive(Serialize)]
struct FindingText {
    kind: String,
    evidence: String,
    /// A position among the texts.
    advice: usize,
}

#[derive(Serialize)]
struct SeenSize {
    method: usize,
    size: u32,
}

/// All that decides a method's group.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Traits {
    top: Level,
    highest: Level,
    loader: Loader,
    is_native: bool,
    is_abstract: bool,
    is_application: bool,
    is_own: bool,
    is_hot: bool,
    has_reached_c2: bool,
    prediction: Prediction,
    topics: [bool; Topic::EACH.len()],
    findings: Vec<Kind>,
    is_in_c2_again: Option<bool>,
}

pub(super) fn rows<'t>(overview: &Overview<'t>, tables: &mut Tables<'t>) -> Vec<MethodRow> {
    let (training, policy) = (overview.summary.training, overview.explanations.policy);
    // Two loaders can each have a method of one name, so a method is known by its address.
    let mut findings = HashMap::<*const Method, Vec<&Finding<'_>>>::default();
    for finding in overview.findings.iter().flat_map(|it| &it.findings) {
        findings.entry(finding.method).or_default().push(finding);
    }
    let compiles = overview.coverage.iter().flatten().flat_map(|it| &it.compiles);
    let in_c2_again: HashMap<*const Method, _> = compiles
        .flat_map(|it| &it.c2)
        .map(|it| (it.method as _, it.production_level == Level::C2))
        .collect();
    let sources = training.sources.as_ref().map(|sources| (sources, sources.finder()));

    let mut known = HashMap::default();
    let row = |explained: &Explanation<'t>| {
        let method = explained.method;
        let findings = findings.get(&(method as _)).map_or(&[][..], Vec::as_slice);
        let traits = Traits {
            top: method.highest_top_level(),
            highest: method.highest_level(),
            loader: method.loader,
            is_native: method.traits.is_native,
            is_abstract: method.traits.is_abstract,
            is_application: training.is_application_method(method),
            is_own: overview.summary.own.as_ref().is_some_and(|it| it.own.has_method(method)),
            is_hot: is_hot(method),
            has_reached_c2: has_reached_c2(method),
            prediction: explained.prediction,
            topics: Topic::EACH
                .map(|topic| topic.counts(method, training, &overview.summary.verdict.thresholds)),
            findings: findings.iter().map(|finding| finding.kind()).collect(),
            is_in_c2_again: in_c2_again.get(&(method as _)).copied(),
        };
        let jar = sources.as_ref().and_then(|(sources, position_of)| {
            Some(sources.list[position_of(&method.name, method.loader)?].group())
        });
        let row = Row {
            name: printable(method.name()),
            traits: tables.group(&mut known, traits.clone(), || group(&traits, explained, policy)),
            place: tables.place(jar, method.name.class()),
            bytes: method.bytecode_size.into(),
            count: method.profiled_count(),
            code: BTreeMap::new(),
        };
        with_explanation(row, explained, findings, policy, tables)
    };
    overview.explanations.methods.iter().map(row).collect()
}

fn group(traits: &Traits, explained: &Explanation<'_>, policy: Policy) -> Group {
    let [old, current] = [0, 1].map(|rule| explained.rules[rule].levels);
    let topics = Topic::EACH
        .into_iter()
        .zip(traits.topics)
        .filter_map(|(topic, counts)| counts.then_some(topic));
    let stored = explained.method.stored_code.as_ref().map(|_| traits.prediction.loads);
    let group = Group::default()
        .with("top", traits.top)
        .with("highest", traits.highest)
        .with("loader", traits.loader)
        .with_all("code", whose(traits.is_application, traits.is_own))
        .with("hot", yes_or_no(traits.is_hot))
        .with("reached-c2", yes_or_no(traits.has_reached_c2))
        .with("disqualified", yes_or_no(explained.is_disqualified))
        .with_all("current", current.iter())
        .with_all("old", old.iter())
        .with_all("lost", current.without(old).iter())
        .with_all("stored", stored.unwrap_or_default().iter())
        .with_all("only-predicted", stored.iter().flat_map(|&it| current.without(it).iter()))
        .with_all("only-stored", stored.unwrap_or_default().without(current).iter())
        .with_all("topic", topics)
        .with_all("finding", &traits.findings)
        .with_all("c2-again", traits.is_in_c2_again.map(yes_or_no))
        .saying("consequence", consequence(&explained.rules))
        .saying("production", in_production(traits.prediction, policy));
    if explained.is_disqualified { group.saying("bug", the_bug(explained.method)) } else { group }
}

fn with_explanation(
    row: Row,
    explained: &Explanation<'_>,
    findings: &[&Finding<'_>],
    policy: Policy,
    tables: &mut Tables<'_>,
) -> MethodRow {
    let finding = |it: &&Finding<'_>| FindingText {
        kind: label(it.kind()),
        advice: tables.text(describe(it.kind()).advice),
        evidence: {
            let place = it.place().map(|place| format!("At {place}."));
            joined(
                place
                    .into_iter()
                    .chain([it.to_string()])
                    .chain(it.in_production().map(String::from)),
                " ",
            )
        },
    };
    let findings = findings.iter().map(finding).collect();
    let callees = explained.inline_sizes.unwrap_or_default().iter();
    MethodRow {
        row,
        history: history(explained.method),
        ids: explained
            .method
            .compiles()
            .map(|compile| (compile.level.number(), compile.id.0))
            .collect(),
        stored: stored_code(explained.method),
        profile: explained.profile_in_words(),
        log: explained
            .wait
            .as_ref()
            .and_then(|wait| wait_in_run(wait, policy))
            .map(|it| tables.text(&it)),
        awaited: explained
            .waits_for
            .iter()
            .flatten()
            .map(|class| tables.text(class.as_str()))
            .collect(),
        lacked: explained
            .wait
            .iter()
            .flat_map(Wait::blamed)
            .map(|it| tables.text(it.class.as_str()))
            .collect(),
        findings,
        callees: callees
            .map(|it| SeenSize {
                method: tables.text(it.callee().unwrap_or(LEFT_OUT)),
                size: it.size,
            })
            .collect(),
        callers: explained
            .seen_by
            .iter()
            .flatten()
            .map(|it| SeenSize { method: tables.text(it.caller()), size: it.size })
            .collect(),
    }
}
