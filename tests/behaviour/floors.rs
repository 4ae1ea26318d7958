//! Data flows one way: bytes, model, analysis, report. No import may run against that, or in a circle.

use std::collections::BTreeMap;

use crate::imports::{Module, graph, module, on_circles, sources};

/// Each floor, and the others that it may use.
const FLOORS: [(&str, &[&str]); 9] = [
    ("error", &[]),
    ("model", &["error"]),
    ("read", &["error", "model"]),
    ("analysis", &["error", "model"]),
    ("report", &["error", "model", "analysis"]),
    ("inputs", &["error", "model", "read", "analysis", "report"]),
    ("cli", &["error", "model", "read", "analysis", "report", "inputs"]),
    ("web", &["error", "model", "read", "analysis", "report", "inputs"]),
    ("exercise", &["error", "model", "read", "analysis", "report", "inputs"]),
];

/// The rooms of `read/cache`. Each may use only those before it.
const ROOMS: [&str; 9] =
    ["layout", "raw", "class", "training", "requirements", "contents", "probes", "infer", "handle"];

/// Words that only some floors may use.
const RESERVED: [(&str, &[&str]); 10] = [
    ("clap", &["cli"]),
    ("maud", &["report"]),
    ("memmap2", &["read"]),
    ("binrw", &["read"]),
    ("fs::", &["read", "inputs", "cli", "exercise"]),
    ("::open(", &["read", "inputs", "cli", "exercise"]),
    // An analysis has no sentence to build, and an error from below `report` holds only kinds and values.
    ("format!", &["model", "read", "report", "inputs", "cli", "web", "exercise"]),
    ("Error::invalid", &["report", "inputs", "cli"]),
    ("Error::worded", &["report", "cli"]),
    ("Cause::Worded", &["report"]),
];

fn room(module: &Module) -> Option<usize> {
    let name = module.strip_prefix(&self::module("read::cache")[..])?.first()?;
    Some(ROOMS.iter().position(|room| room == name).unwrap_or_else(|| panic!("{name} is no room")))
}

fn breaches(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let (graph, mut found) = (graph(sources), Vec::new());
    for (from, source) in sources.iter().filter(|(module, _)| !module.is_empty()) {
        let (floor, allowed) = FLOORS.iter().find(|(name, _)| *name == from[0]).unwrap();
        for to in graph.get(from).into_iter().flatten() {
            let is_allowed =
                to.first().is_some_and(|it| it == floor || allowed.contains(&it.as_str()));
            if !is_allowed || room(from).zip(room(to)).is_some_and(|(from, to)| from < to) {
                found.push(format!("{} uses {}", from.join("::"), to.join("::")));
            }
        }
        let words = RESERVED
            .iter()
            .filter(|(word, floors)| source.contains(word) && !floors.contains(floor));
        found.extend(words.map(|(word, _)| format!("{} has {word}", from.join("::"))));
    }
    found.extend(on_circles(&graph).iter().map(|module| format!("{module} is on a circle")));
    found
}

#[test]
fn no_import_runs_against_the_floors_or_rooms_or_in_a_circle() {
    assert_eq!(breaches(&sources()), [""; 0]);
}

#[test]
fn each_way_around_them_is_seen() {
    let sources = sources();
    for (module_name, line, breach) in [
        ("analysis::terms", "use crate::read::Source;", "analysis::terms uses read::source"),
        (
            "analysis::terms",
            "use crate::{model::rule::Rule, report::prose};",
            "analysis::terms uses report::prose",
        ),
        ("analysis::terms", "use crate::Cache;", "analysis::terms uses read::cache::handle::cache"),
        (
            "analysis::terms",
            "super::super::report::prose::counted(1, noun)",
            "analysis::terms uses report::prose",
        ),
        ("analysis::terms", "#[derive(clap::ValueEnum)]", "analysis::terms has clap"),
        ("analysis::terms", "let run = Training::open(path)?;", "analysis::terms has ::open("),
        ("analysis::terms", "use super::precompiler::Selection;", "analysis::terms is on a circle"),
        (
            "error::cause",
            "use crate::model::training::Section;",
            "error::cause uses model::training::section",
        ),
        ("read::text", "Error::invalid(sentence)", "read::text has Error::invalid"),
        (
            "read::cache::raw::header",
            "use crate::read::cache::infer;",
            "read::cache::raw::header uses read::cache::infer",
        ),
        (
            "read::cache::raw::memory",
            "use super::Objects;",
            "read::cache::raw::memory is on a circle",
        ),
        ("read::cache::raw::budget", "use crate::read::Input;", "read::input is on a circle"),
        (
            "analysis::coverage::cause",
            "use super::Coverage;",
            "analysis::coverage::cause is on a circle",
        ),
    ] {
        let mut sources = sources.clone();
        *sources.get_mut(&module(module_name)).unwrap() += &format!("\n{line}");
        let found = breaches(&sources);
        assert!(found.iter().any(|it| it == breach), "{line}: {found:?}");
    }
}
