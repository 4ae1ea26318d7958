//! What the rows of every list share.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::Hash;

use foldhash::HashMap;
use serde::Serialize;

use crate::output::Printable;
use crate::training::{self, package_of};

/// What the rows of every list have.
#[derive(Default, Serialize)]
pub(super) struct Row {
    pub name: String,
    /// Positions among the groups.
    pub traits: usize,
    pub place: usize,
    pub bytes: u64,
    pub count: u64,
    /// The bytes of a class's compiled code, by level.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, u32>,
}

/// What many rows have in common, written once.
#[derive(Default, Serialize)]
pub(super) struct Group {
    /// The keys and values that a link can ask for.
    facets: BTreeMap<&'static str, Vec<String>>,
    #[serde(flatten)]
    sentences: BTreeMap<&'static str, String>,
}

impl Group {
    pub fn with(self, key: &'static str, value: impl Display) -> Self {
        self.with_all(key, [value])
    }

    pub fn with_all(
        mut self,
        key: &'static str,
        values: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let values: Vec<_> = values.into_iter().map(printable).collect();
        self.facets.extend((!values.is_empty()).then_some((key, values)));
        self
    }

    pub fn saying(mut self, key: &'static str, sentence: impl Display) -> Self {
        self.sentences.insert(key, printable(sentence));
        self
    }
}

/// The groups and texts that rows refer to by position.
#[derive(Default)]
pub(super) struct Tables<'t> {
    pub groups: Vec<Group>,
    places: HashMap<(Option<training::Group<'t>>, &'t str), usize>,
    pub texts: Vec<String>,
    text_positions: HashMap<String, usize>,
}

impl<'t> Tables<'t> {
    /// `known` has the position of each group of this kind, by what decides it.
    pub fn group<K: Eq + Hash>(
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

    pub fn place(&mut self, jar: Option<training::Group<'t>>, class: &'t str) -> usize {
        let (mut places, package) = (std::mem::take(&mut self.places), package_of(class));
        let place = self.group(&mut places, (jar, package), || {
            Group::default()
                .with_all("jar", jar)
                .with("package", training::Group::of_package(package))
        });
        self.places = places;
        place
    }

    pub fn text(&mut self, text: &str) -> usize {
        if let Some(&position) = self.text_positions.get(text) {
            return position;
        }
        self.text_positions.insert(text.into(), self.texts.len());
        self.texts.push(printable(text));
        self.texts.len() - 1
    }
}

pub(super) fn printable(text: impl Display) -> String {
    Printable(&text.to_string()).to_string()
}

pub(super) fn yes_or_no(is_so: bool) -> &'static str {
    if is_so { "yes" } else { "no" }
}

/// Own code is part of the application.
pub(super) fn whose(is_application: bool, is_own: bool) -> &'static [&'static str] {
    match (is_application, is_own) {
        (true, true) => &["application", "own"],
        (true, false) => &["application"],
        (false, _) => &["JDK"],
    }
}
