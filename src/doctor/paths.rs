//! Compares the boot class path, the class path and the module path, and their files.

use super::problem::{Cause, Effect, Problem, Which};
use crate::cache::{FileState, Files, Location, Requirements};
use crate::deployment::Launch;
use crate::training::jvm;

pub(super) fn compare<'a>(cache: &'a Requirements, launch: &'a Launch) -> Vec<Problem<'a>> {
    let (recorded, options, files) = (&cache.locations, &launch.options, &launch.files);
    let paths = Paths {
        cache,
        files,
        moved_to: has_moved(cache, launch).then(|| options.common_folder(&cache.jvm)),
    };
    let rejected = Some(Effect::Rejected);

    let (mut problems, extra) =
        paths.compare(Which::Boot, &recorded.boot_class_path, &options.boot_class_path, rejected);
    let effect = effect_of_class_path(cache);
    if let Some(effect) =
        effect_of_longer_boot_path(cache).filter(|_| extra.iter().any(|path| files.has(path)))
    {
        let cause =
            mismatch(Which::Boot, &recorded.boot_class_path, &options.boot_class_path, None);
        problems.push(cause.with(effect));
    }
    problems
        .extend(paths.compare(Which::Class, &recorded.class_path, &options.class_path, effect).0);

    problems.extend(
        recorded.module_path.iter().filter_map(|it| paths.changed(it, &it.path, Effect::Rejected)),
    );
    let compares_all = cache.checks.compares_whole_module_path && recorded.all().next().is_some();
    for entry in &launch.module_others {
        // An earlier JDK looks only for jars, and runs the cached classes of a module that is now exploded.
        let is_stale = entry.is_exploded_module && !recorded.module_path.is_empty();
        let effect = if compares_all { Effect::Rejected } else { Effect::Stale };
        problems
            .extend((compares_all || is_stale).then(|| Cause::OnModulePath(entry).with(effect)));
    }
    if (cache.has_linked_classes || compares_all) && !has_same_modules(cache, launch) {
        let now =
            if launch.module_jars.is_empty() { &options.module_path } else { &launch.module_jars };
        problems
            .push(mismatch(Which::Module, &recorded.module_path, now, None).with(Effect::Rejected));
    }
    problems
}

/// Checks each recorded entry that is still at its place.
pub(super) fn compare_found<'a>(cache: &'a Requirements, files: &'a Files) -> Vec<Problem<'a>> {
    let (recorded, paths) = (&cache.locations, Paths { cache, files, moved_to: None });
    let lists = [
        (&recorded.boot_class_path, Some(Effect::Rejected)),
        (&recorded.class_path, effect_of_class_path(cache)),
        (&recorded.module_path, Some(Effect::Rejected)),
    ];
    let entries =
        lists.into_iter().flat_map(|(list, effect)| list.iter().map(move |it| (it, effect)));
    let found = entries.filter(|(it, _)| files.state(&it.path) != FileState::Missing);
    found.filter_map(|(it, effect)| paths.changed(it, &it.path, effect?)).collect()
}

pub(super) fn missing_entries(launch: &Launch) -> Vec<Problem<'_>> {
    let options = &launch.options;
    let typed =
        options.boot_class_path.iter().chain(&options.class_path).chain(&options.module_path);
    let typed = typed.filter(|&path| Some(path) != launch.jar.as_ref()).map(|path| (path, None));
    let named = launch.manifest_entries.iter().map(|it| (&it.path, Some(it.named_by.as_str())));
    let mut seen = foldhash::HashSet::default();
    let missing = typed
        .chain(named)
        .filter(|(path, _)| launch.files.state(path) == FileState::Missing && seen.insert(*path));
    let missing = missing.map(|(path, named_by)| Cause::MissingEntry { path, named_by });
    let existing = launch.manifest_entries.iter().filter(|it| launch.files.has(&it.path));
    let uncached =
        existing.filter_map(|entry| Some(Cause::Uncached { entry, why: entry.uncached? }));
    missing.chain(uncached).map(|it| it.with(Effect::Risk)).collect()
}

/// A class on a longer boot class path could hide one of the application's.
pub(super) fn effect_of_longer_boot_path(cache: &Requirements) -> Option<Effect> {
    match effect_of_class_path(cache) {
        _ if !cache.locations.module_path.is_empty() => Some(Effect::Rejected),
        // Where the JVM skips this check, the added classes are loaded unless the cache has their names.
        Some(Effect::Stale) => Some(Effect::Risk),
        effect => effect,
    }
}

/// `None` if no class in the cache came from the class path.
fn effect_of_class_path(cache: &Requirements) -> Option<Effect> {
    let can_misrecord = jvm::update(&cache.jvm) < cache.checks.checks_class_path_from_update;
    if cache.locations.class_path.is_empty() || !cache.has_application_classes {
        None
    } else if cache.locations.is_class_path_unused {
        can_misrecord.then_some(Effect::Stale)
    } else {
        Some(Effect::Rejected)
    }
}

/// The JVM assumes that all entries moved together, unless one of them is still the same file at the same position.
fn has_moved(cache: &Requirements, launch: &Launch) -> bool {
    let (recorded, options) = (&cache.locations, &launch.options);
    let mut pairs = (recorded.boot_class_path.iter().zip(&options.boot_class_path))
        .chain(recorded.class_path.iter().zip(&options.class_path));
    !pairs.any(|(it, now)| it.state != FileState::Missing && launch.files.are_same(&it.path, now))
}

fn has_same_modules(cache: &Requirements, launch: &Launch) -> bool {
    let (recorded, jars) = (&cache.locations.module_path, &launch.module_jars);
    if cache.locations.all().next().is_none() {
        return launch.options.module_path.is_empty();
    }
    recorded.len() == jars.len()
        && recorded.iter().zip(jars).all(|(it, jar)| launch.files.are_same(&it.path, jar))
}

fn mismatch<'a>(
    which: Which,
    recorded: &'a [Location],
    now: &'a [String],
    at: Option<String>,
) -> Cause<'a> {
    let typed = recorded.iter().filter(|location| !location.is_from_manifest);
    Cause::Path { which, trained: typed.map(|location| location.path.as_str()).collect(), now, at }
}

struct Paths<'a> {
    cache: &'a Requirements,
    files: &'a Files,
    moved_to: Option<&'a str>,
}

impl<'a> Paths<'a> {
    /// Also returns the entries that follow the recorded ones.
    fn compare(
        &self,
        which: Which,
        recorded: &'a [Location],
        now: &'a [String],
        effect: Option<Effect>,
    ) -> (Vec<Problem<'a>>, Vec<&'a String>) {
        let Some(effect) = effect else { return Default::default() };
        let mut existing = now.iter().filter(|path| self.files.has(path));
        let (mut problems, mut is_in_order) = (Vec::new(), true);
        for location in recorded {
            let path = match self.moved_to {
                Some(folder) => self.cache.locations.moved(location, folder),
                None => location.path.clone(),
            };
            if is_in_order && !location.is_from_manifest && self.files.has(&path) {
                is_in_order = existing.next().is_some_and(|now| self.files.are_same(&path, now));
                if !is_in_order {
                    problems.push(mismatch(which, recorded, now, Some(path.clone())).with(effect));
                }
            }
            problems.extend(self.changed(location, &path, effect));
        }
        (problems, existing.filter(|_| is_in_order).collect())
    }

    fn changed(&self, location: &Location, path: &str, effect: Effect) -> Option<Problem<'a>> {
        let (trained, now) = (location.state, self.files.state(path));
        (!trained.admits(now)).then(|| Cause::File { path: path.into(), trained, now }.with(effect))
    }
}
