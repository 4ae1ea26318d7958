//! The rows that the script filters and shows. `script/types.js` describes the same shape.

mod methods;
mod others;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::Hash;

use foldhash::HashMap;
use maud::{Markup, PreEscaped};
use serde::Serialize;

use super::contents;
use crate::analysis::overview::Overview;
use crate::analysis::size;
use crate::model::printable::Printable;
use crate::model::training::package_of;

#[derive(Serialize)]
struct Data {
    texts: Vec<String>,
    groups: Vec<Group>,
    lists: Lists,
    shared: Vec<SharedBytes>,
}

#[derive(Serialize)]
struct Lists {
    methods: Vec<methods::MethodRow>,
    classes: Vec<Row>,
    missed: Vec<Row>,
    changes: Vec<Row>,
}

#[derive(Serialize)]
struct SharedBytes {
    name: String,
    bytes: u64,
}

/// What the rows of every list have.
#[derive(Serialize)]
struct Row {
    name: String,
    /// Positions among the groups.
    traits: usize,
    place: usize,
    bytes: u64,
    count: u64,
}

/// What many rows have in common, written once.
#[derive(Default, Serialize)]
struct Group {
    /// The keys and values that a link can ask for.
    facets: BTreeMap<&'static str, Vec<String>>,
    #[serde(flatten)]
    sentences: BTreeMap<&'static str, String>,
}

impl Group {
    fn with(self, key: &'static str, value: impl Display) -> Self {
        self.with_all(key, [value])
    }

    fn with_all(
        mut self,
        key: &'static str,
        values: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let values: Vec<_> = values.into_iter().map(printable).collect();
        self.facets.extend((!values.is_empty()).then_some((key, values)));
        self
    }

    fn saying(mut self, key: &'static str, sentence: impl Display) -> Self {
        self.sentences.insert(key, printable(sentence));
        self
    }
}

/// The groups and texts that rows refer to by position.
#[derive(Default)]
struct Tables<'t> {
    groups: Vec<Group>,
    places: HashMap<(Option<size::Group<'t>>, &'t str), usize>,
    texts: Vec<String>,
    text_positions: HashMap<String, usize>,
}

impl<'t> Tables<'t> {
    /// `known` has the position of each group of this kind, by what decides it.
    fn group<K: Eq + Hash>(
        &mut self,
        known: &mut HashMap<K, usize>,
        key: K,
        make: impl FnOnce() -> Group,
    ) -> usize {
        *known.entry(key).or_insert_with(|| {
            self.groups.push(make());
            self.groups.len() - 1
        })
    }

    fn place(&mut self, jar: Option<size::Group<'t>>, class: &'t str) -> usize {
        let (mut places, package) = (std::mem::take(&mut self.places), package_of(class));
        let place = self.group(&mut places, (jar, package), || {
            Group::default().with_all("jar", jar).with("package", size::Group::of_package(package))
        });
        self.places = places;
        place
    }

    fn text(&mut self, text: &str) -> usize {
        if let Some(&position) = self.text_positions.get(text) {
            return position;
        }
        self.text_positions.insert(text.into(), self.texts.len());
        self.texts.push(printable(text));
        self.texts.len() - 1
    }
}

fn printable(text: impl Display) -> String {
    Printable(&text.to_string()).to_string()
}

fn yes_or_no(is_so: bool) -> &'static str {
    if is_so { "yes" } else { "no" }
}

fn whose(is_application: bool) -> &'static str {
    if is_application { "application" } else { "JDK" }
}

pub(super) fn json(overview: &Overview<'_>) -> Markup {
    let mut tables = Tables::default();
    let lists = Lists {
        methods: methods::rows(overview, &mut tables),
        classes: others::classes(overview, &mut tables),
        missed: others::missed(overview, &mut tables),
        changes: others::changes(overview, &mut tables),
    };
    let shared = overview
        .size
        .iter()
        .flat_map(contents::shared)
        .map(|(name, bytes)| SharedBytes { name, bytes });
    let data = Data { texts: tables.texts, groups: tables.groups, lists, shared: shared.collect() };
    // Inside a script element, only `<` can start markup.
    PreEscaped(
        serde_json::to_string(&data)
            .expect("it holds only text and numbers")
            .replace('<', r"\u003c"),
    )
}
