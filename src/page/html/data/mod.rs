//! The rows that the script filters and shows. `script/types.js` describes the same shape.

mod methods;
mod others;
mod tables;

use maud::{Markup, PreEscaped};
use serde::Serialize;

use self::tables::{Group, Row, Tables};
use super::contents;
use crate::page::overview::Overview;

#[derive(Serialize)]
struct Data {
    texts: Vec<String>,
    groups: Vec<Group>,
    lists: Lists,
    shared: Vec<SharedBytes>,
    /// Whether the cache has training data.
    trained: bool,
}

#[derive(Serialize)]
struct Lists {
    methods: Vec<methods::MethodRow>,
    classes: Vec<Row>,
    unreached: Vec<Row>,
    missed: Vec<Row>,
    changes: Vec<Row>,
}

#[derive(Serialize)]
struct SharedBytes {
    name: String,
    bytes: u64,
}

pub(super) fn json(overview: &Overview<'_>) -> Markup {
    let mut tables = Tables::default();
    let lists = Lists {
        methods: methods::rows(overview, &mut tables),
        classes: others::classes(overview, &mut tables),
        unreached: others::unreached(overview, &mut tables),
        missed: others::missed(overview, &mut tables),
        changes: others::changes(overview, &mut tables),
    };
    let shared = overview
        .size
        .iter()
        .flat_map(contents::shared)
        .map(|(name, bytes)| SharedBytes { name, bytes });
    let data = Data {
        texts: tables.texts,
        groups: tables.groups,
        lists,
        shared: shared.collect(),
        trained: overview.summary.training.origin.untrained.is_none(),
    };
    // Inside a script element, only `<` can start markup.
    PreEscaped(
        serde_json::to_string(&data)
            .expect("it holds only text and numbers")
            .replace('<', r"\u003c"),
    )
}
