//! Each subject knows only those before it. No import may run against that order, or in a circle.

use std::collections::BTreeMap;

use crate::imports::{Module, graph, module, on_circles, sources};

/// The modules of `src/`, as docs/architecture.md lists them.
const SUBJECTS: &str = "output error files training methods cache own expression production select system deployment inputs \
    cases contents findings directives replay coverage explain summary doctor measure check page cli exercise";

/// The modules of `src/cache/`. The same rule holds among them.
const OF_CACHE: &str =
    "error model layout raw class code training requirements contents probes infer handle text";

/// Words that only some subjects may use.
const RESERVED: [(&str, &str); 5] = [
    ("clap", "cli"),
    ("maud", "page"),
    ("memmap2", "files"),
    ("binrw", "cache production deployment"),
    ("fs::", "files production system deployment cli exercise"),
];

fn position(list: &str, name: &str) -> usize {
    let found = list.split_whitespace().position(|it| it == name);
    found.unwrap_or_else(|| panic!("{name} has no place in the order"))
}

fn is_in_order(from: &Module, to: &Module) -> bool {
    match (&from[..], &to[..]) {
        ([one, from, ..], [other, to, ..]) if one == "cache" && other == "cache" => {
            position(OF_CACHE, to) <= position(OF_CACHE, from)
        }
        ([from, ..], [to, ..]) => position(SUBJECTS, to) <= position(SUBJECTS, from),
        _ => false,
    }
}

fn breaches(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let (graph, mut found) = (graph(sources), Vec::new());
    for (from, source) in sources.iter().filter(|(module, _)| !module.is_empty()) {
        let against = graph.get(from).into_iter().flatten().filter(|to| !is_in_order(from, to));
        found.extend(against.map(|to| format!("{} uses {}", from.join("::"), to.join("::"))));
        let words = RESERVED.iter().filter(|(word, subjects)| {
            source.contains(word) && !subjects.split(' ').any(|it| it == from[0])
        });
        found.extend(words.map(|(word, _)| format!("{} has {word}", from.join("::"))));
    }
    found.extend(on_circles(&graph).iter().map(|module| format!("{module} is on a circle")));
    found
}

#[test]
fn no_import_runs_against_the_order_or_in_a_circle() {
    assert_eq!(breaches(&sources()), [""; 0]);
}

#[test]
fn the_architecture_lists_the_subjects_in_that_order() {
    let text = std::fs::read_to_string("docs/architecture.md").unwrap();
    let rows = text.split("## How to add").next().unwrap().lines();
    let names = rows.filter_map(|row| row.strip_prefix("| `")?.split(['/', '.']).next());
    let expected = SUBJECTS.split_whitespace().chain(OF_CACHE.split(' '));
    assert_eq!(Vec::from_iter(names), Vec::from_iter(expected));
}

#[test]
fn each_way_around_the_order_is_seen() {
    let sources = sources();
    for (module_name, line, breach) in [
        ("select::passes", "use crate::deployment::Launch;", "uses deployment::model::launch"),
        ("training::terms", "use crate::{files::Line, select::Rule};", "uses select::rule"),
        ("training::terms", "use crate::Cache;", "uses cache::handle::cache"),
        ("training::terms", "super::super::production::fit::require_log()", "uses production::fit"),
        ("training::terms", "#[derive(clap::ValueEnum)]", "has clap"),
        ("training::terms", "let bytes = fs::read(path)?;", "has fs::"),
        ("training::level", "use super::Training;", "is on a circle"),
        ("error", "use crate::training::Section;", "uses training::section"),
        ("cache::raw::header", "use crate::cache::infer;", "uses cache::infer"),
        ("cache::raw::memory", "use super::Objects;", "is on a circle"),
        ("coverage::cause", "use super::Coverage;", "is on a circle"),
    ] {
        let mut sources = sources.clone();
        *sources.get_mut(&module(module_name)).unwrap() += &format!("\n{line}");
        let found = breaches(&sources);
        assert!(found.contains(&format!("{module_name} {breach}")), "{line}: {found:?}");
    }
}
