//! The application's jars, where they are at hand.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::class::Loader;
use super::contents::Contents;
use super::name::ClassName;
use super::sources::{ClassSource, SourceKind, Sources};

#[derive(Debug, Clone, Default)]
pub(crate) struct Jars {
    pub list: Vec<ListedJar>,
    /// Every jar that the cache recorded was found.
    pub is_complete: bool,
}

/// A run equals its snapshot, which has no jars.
impl PartialEq for Jars {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, Clone)]
pub(crate) struct ListedJar {
    /// As the cache recorded it. Another jar's is written in the same way, and a nested one's follows a `!/`.
    pub path: Arc<str>,
    pub classes: Vec<ClassName>,
}

impl Jars {
    /// The cache names no jar for a class of a custom loader. If only one jar has that class, this fills it in.
    pub fn name_sources(&self, sources: &mut Sources, contents: Option<&mut Contents>) {
        let is_custom = |it: &ClassSource| it.kind == SourceKind::CustomLoaders;
        let Some(at) = sources.list.iter().position(|it| is_custom(it) && it.source.is_none())
        else {
            return;
        };
        let mut holders = HashMap::default();
        for jar in &self.list {
            for class in &jar.classes {
                let holder = holders.entry(class.as_str()).or_insert(Some(&jar.path));
                holder.take_if(|path| **path != jar.path);
            }
        }
        // A jar has one row, and that of a jar on a path is for what the JVM's own loaders took from it.
        let on_a_path: HashSet<_> =
            sources.list.iter().filter_map(|it| it.source.clone()).collect();
        let jar_of = |class: &str| {
            holders.get(class).copied().flatten().filter(|&jar| !on_a_path.contains(jar)).cloned()
        };

        let rest = &mut sources.list[at];
        let mut named = BTreeMap::new();
        for (class, methods) in rest.declared.clone().unwrap_or_default() {
            let Some(jar) = jar_of(class.as_str()) else { continue };
            let empty = || ClassSource::without_classes(rest.kind, Some(jar.clone()));
            let row = named.entry(jar.clone()).or_insert_with(empty);
            row.classes += 1;
            rest.classes = rest.classes.saturating_sub(1);
            rest.declared.get_or_insert_default().remove(&class);
            row.declared.get_or_insert_default().insert(class, methods);
        }
        rest.trained_classes.retain(|class| {
            let row = jar_of(class.as_str()).and_then(|jar| named.get_mut(&jar));
            row.map(|row| row.trained_classes.push(class.clone())).is_none()
        });
        sources.list.retain(|it| !is_custom(it) || it.classes > 0);
        sources.list.extend(named.into_values());

        let classes = contents.into_iter().flat_map(|contents| &mut contents.classes);
        // The rows above count a name once, however many loaders have it.
        let mut seen = HashSet::default();
        for class in
            classes.filter(|it| it.loader == Loader::Custom && seen.insert(it.class.clone()))
        {
            class.source = jar_of(class.name());
        }
    }
}
