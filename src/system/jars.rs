//! Finds the jars of a cache, and lists their classes.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use super::site::Site;
use crate::cache::{Cache, FileState, Input, Location, Locations};
use crate::files::{Extent, Jar, jar};
use crate::training::{ClassName, Jars, ListedJar, SourceKind, Training};

/// The folders above a cache from which a recorded path may start.
const FOLDERS_ABOVE: usize = 4;
/// Quarkus has `lib/main/*.jar` below the jar that starts it.
const DEPTH_BELOW: usize = 2;
const MAX_NEARBY_ENTRIES: usize = 5_000;
const MAX_CLASSES: usize = 2_000_000;
/// Where a jar can have classes, besides at its top.
const CLASS_FOLDERS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];

/// The jars are looked for where a launch at `site` would find them, and near the cache. Without them, nothing changes.
pub(crate) fn add_jars(
    training: &mut Training,
    input: &Input,
    site: &Site,
    cache_path: Option<&Path>,
) {
    let Some(sources) = &mut training.sources else { return };
    let Ok(recorded) = input.cache().and_then(Cache::stated_requirements) else { return };
    let cache_path = cache_path.and_then(|path| site.real_path(path).ok());
    let custom_loaders = sources.list.iter().any(|it| it.kind == SourceKind::CustomLoaders);
    let folder = cache_path.as_deref().and_then(Path::parent);
    training.jars = find_jars(&recorded.locations, site, folder, custom_loaders);
    training.jars.name_sources(sources, training.contents.as_mut());
}

/// With `custom_loaders`, it also lists the nested jars and those near the first one, which such loaders may have read.
fn find_jars(
    recorded: &Locations,
    site: &Site,
    cache_folder: Option<&Path>,
    custom_loaders: bool,
) -> Jars {
    let jars = Jars { list: Vec::new(), is_complete: true };
    let mut found = Found { site, jars, seen: BTreeSet::new(), classes: 0 };
    let mut first = None;
    for location in recorded.all().filter(|it| matches!(it.state, FileState::File { .. })) {
        let path = locate(location, site, cache_folder);
        let is_first = recorded.class_path.first().is_some_and(|it| it.path == location.path);
        let is_listed = (path.as_ref())
            .is_some_and(|path| found.add_file(path, &location.path, custom_loaders && is_first));
        found.jars.is_complete &= is_listed;
        first = first.or(path.filter(|_| is_first).zip(Some(&location.path)));
    }
    if let Some((path, as_recorded)) = first.filter(|_| custom_loaders) {
        let [folder, recorded_folder] =
            [&path, Path::new(as_recorded)].map(|it| it.parent().unwrap_or(it));
        for below in nearby_jars(site, folder) {
            let shown = site.system().place().text_of(&recorded_folder.join(&below));
            found.add_file(&folder.join(below), &shown, false);
        }
    }
    found.jars
}

/// A jar of another size is of another build. A copy has another time, which does not matter here.
fn locate(location: &Location, site: &Site, cache_folder: Option<&Path>) -> Option<PathBuf> {
    let path = Path::new(&location.path);
    let above = cache_folder.into_iter().flat_map(|it| it.ancestors().take(FOLDERS_ABOVE));
    let names: Vec<_> = path.components().filter(|it| matches!(it, Component::Normal(_))).collect();
    let endings = (0..names.len()).map(|skipped| PathBuf::from_iter(&names[skipped..]));
    let beside = endings.filter_map(|ending| Some(cache_folder?.join(ending)));
    let size_of = |state| if let FileState::File { size, .. } = state { Some(size) } else { None };
    let mut candidates =
        [path.into()].into_iter().chain(above.map(|it| it.join(path))).chain(beside);
    candidates.find(|candidate: &PathBuf| {
        site.look_at(candidate).is_ok_and(|it| size_of(it.state) == size_of(location.state))
    })
}

/// As paths from `folder`. Maven starts from `boot/`, and has its jars in `../lib/`.
fn nearby_jars(site: &Site, folder: &Path) -> Vec<PathBuf> {
    let (mut jars, mut entries) = (Vec::new(), 0);
    let mut waiting = vec![(PathBuf::from("../lib"), 1), (PathBuf::new(), 0)];
    while let Some((below, depth)) = waiting.pop().filter(|_| entries < MAX_NEARBY_ENTRIES) {
        let names = BTreeSet::from_iter(site.names_in(folder.join(&below).join(".")));
        for path in names.iter().take(MAX_NEARBY_ENTRIES).map(|name| below.join(name)) {
            entries += 1;
            if path.extension().is_some_and(|it| it == "jar") {
                jars.push(path);
            } else if depth < DEPTH_BELOW && site.is_folder(folder.join(&path)) {
                waiting.push((path, depth + 1));
            }
        }
    }
    jars
}

struct Found<'s> {
    site: &'s Site,
    jars: Jars,
    /// Real paths, since several names can lead to one file.
    seen: BTreeSet<PathBuf>,
    classes: usize,
}

impl Found<'_> {
    /// Whether it is listed now.
    fn add_file(&mut self, path: &Path, shown: &str, with_nested: bool) -> bool {
        let Ok(real) = self.site.real_path(path) else { return false };
        !self.seen.insert(real)
            || self.site.open(path).is_ok_and(|file| self.add(&file, shown, with_nested))
    }

    fn add(&mut self, file: &Extent, shown: &str, with_nested: bool) -> bool {
        if self.classes > MAX_CLASSES {
            return false;
        }
        let Some(mut jar) = Jar::open(BufReader::new(file.clone())) else { return false };
        let names = jar.entry_names();
        let classes: BTreeSet<_> = names.iter().filter_map(|name| class_at(name)).collect();
        self.classes += classes.len();
        self.jars.list.push(ListedJar { path: shown.into(), classes: Vec::from_iter(classes) });

        let nested = names.iter().filter(|name| with_nested && name.ends_with(".jar"));
        let mut room = file.size();
        for name in nested {
            // Entries that overlap would have the same bytes read again and again.
            if let Some((offset, size)) = jar.stored_entry(name)
                && offset.saturating_add(size) <= file.size()
                && size <= room
            {
                room -= size;
                self.add(&file.part(offset, size), &format!("{shown}!/{name}"), false);
            }
        }
        true
    }
}

fn class_at(entry: &str) -> Option<ClassName> {
    let path = entry.strip_suffix(".class").filter(|it| !it.ends_with("-info"))?;
    let path = CLASS_FOLDERS
        .iter()
        .find_map(|it| path.strip_prefix(it))
        .or_else(|| jar::below_versions(path))
        .unwrap_or(path);
    Some(ClassName::spelled(&path.replace('/', ".")))
}
