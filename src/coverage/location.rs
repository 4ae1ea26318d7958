//! From the source that a log gives a class to the jar or module as the cache names it.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use crate::production::ProductionRun;
use crate::training::{ClassSource, Loader, Sign, SourceKind, Training};

pub(super) struct Location {
    /// `None` if the class came from no file.
    pub source: Option<Arc<str>>,
    pub is_application: bool,
    pub cannot_be_cached: bool,
}

pub(super) struct Locations<'a>(HashMap<&'a str, Location>);

impl<'a> Locations<'a> {
    pub fn of(training: &'a Training, run: &'a ProductionRun) -> Self {
        let sources = training.sources.iter().flat_map(|sources| &sources.list);
        let mut by_file_name = HashMap::<_, Vec<_>>::default();
        for entry in sources.filter(|it| it.kind <= SourceKind::ModulePath) {
            let name = path_parts(entry.source.as_deref().unwrap_or("")).next().unwrap_or_default();
            let is_escaped = entry.signs.contains(&Sign::Escaped);
            let name =
                if is_escaped { percent_decode_str(name).decode_utf8_lossy() } else { name.into() };
            by_file_name.entry(name).or_default().push(entry);
        }
        // A tool such as javac is a module of the runtime, and the application all the same.
        let classes = training.contents.iter().flat_map(|contents| &contents.classes);
        let of_app_loader: HashSet<_> =
            classes.filter(|it| it.loader == Loader::App).filter_map(|it| it.source()).collect();

        let locate = |logged: &str| {
            if let Some(module) = logged.strip_prefix("jrt:/") {
                return Location {
                    source: Some(module.into()),
                    is_application: of_app_loader.contains(module),
                    cannot_be_cached: false,
                };
            }
            let path =
                percent_decode_str(logged.trim_start_matches("jar:").trim_start_matches("file:"))
                    .decode_utf8_lossy();
            let path = path.trim_end_matches("!/");
            let entries = path_parts(path).next().and_then(|name| by_file_name.get(name));
            let entry = entries.and_then(|entries| {
                entries.iter().copied().max_by_key(|entry| shared_ending(entry, path))
            });
            let is_file = entry.is_some() || path.contains('/');
            Location {
                source: entry
                    .map_or_else(|| is_file.then(|| path.into()), |entry| entry.source.clone()),
                is_application: true,
                cannot_be_cached: entry.is_some_and(ClassSource::cannot_be_cached),
            }
        };
        let logged: HashSet<&str> = run.loaded_elsewhere.values().map(|source| &**source).collect();
        Self(logged.into_iter().map(|logged| (logged, locate(logged))).collect())
    }

    /// `logged` is a source that the run has.
    pub fn get(&self, logged: &str) -> &Location {
        &self.0[logged]
    }
}

/// The file's name first.
fn path_parts(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).filter(|part| !part.is_empty())
}

/// Production's paths are absolute, and may start elsewhere than training's.
fn shared_ending(entry: &ClassSource, path: &str) -> usize {
    let recorded = path_parts(entry.source.as_deref().unwrap_or(""));
    recorded.zip(path_parts(path)).take_while(|(a, b)| a == b).count()
}
