//! Looks into the jars that a launch names.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use memchr::memmem;

use crate::cache::Requirements;
use crate::deployment::error::Limit;
use crate::deployment::model::jars::{Agent, JarFacts, ManifestEntry, ModuleEntry, Uncached};
use crate::deployment::model::launch::JvmOptions;
use crate::error::{Error, Result};
use crate::files::{Jar, MAX_ENTRIES, jar};
use crate::system::Site;

/// The jars of the class path, and each entry that their manifests lead to, directly or not.
pub(super) fn on_class_path(
    class_path: &[String],
    site: &Site,
    cache: &Requirements,
) -> Result<(Vec<JarFacts>, Vec<ManifestEntry>)> {
    let (mut jars, mut entries, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut waiting: Vec<_> = class_path.iter().rev().map(|path| (path.clone(), true)).collect();
    let mut named = 0;
    while let Some((path, is_typed)) = waiting.pop() {
        let Some(real) = site.real_path(&path).ok().filter(|real| seen.insert(real.clone())) else {
            continue;
        };
        // What is no jar has no manifest, and the JVM passes over it too.
        let Some(mut jar) = site.open_file(&path).and_then(Jar::open) else { continue };
        let text = jar.manifest();
        let old_path = old_path(&path, &real, cache);
        jars.push(JarFacts {
            is_multi_release: jar::attribute(&text, "Multi-Release")
                .is_some_and(|it| it.eq_ignore_ascii_case("true")),
            is_sealed: memmem::find(&text.to_ascii_lowercase(), b"sealed: true").is_some(),
            asks_for_code_source: old_path.is_some() && jar.mentions(["getCodeSource"]) == [true],
            old_path,
            path: path.clone(),
            is_automatic_module: false,
        });

        let urls = jar::class_path_in(&text);
        named += urls.len();
        if named > MAX_ENTRIES {
            return Err(Error::new(Limit::ManifestEntries(MAX_ENTRIES)).at(&path));
        }
        // The class loader follows a link on the class path, and the cache does not.
        let typed_folder = Path::new(&path).parent().unwrap_or(Path::new(""));
        let is_link =
            is_typed && site.real_path(typed_folder.join(".")).ok().as_deref() != real.parent();
        let folder = if is_link { real.parent().unwrap_or(typed_folder) } else { typed_folder };
        let has_other_capitals = !cache.checks.reads_class_path_in_any_case
            && memmem::find(&text, b"Class-Path: ").is_none();
        for url in urls {
            let name = percent_encoding::percent_decode_str(url.trim_start_matches("file:"))
                .decode_utf8_lossy();
            let causes = [
                (has_other_capitals, Uncached::OtherCapitals),
                (url.contains('%'), Uncached::Escaped),
                (
                    is_link && site.real_path(typed_folder.join(&*name)).is_err(),
                    Uncached::BesideLinkTarget,
                ),
            ];
            let entry = site.system().place().text_of(&without_dots(&folder.join(&*name)));
            waiting.push((entry.clone(), false));
            entries.push(ManifestEntry {
                named_by: path.clone(),
                path: entry,
                uncached: causes.iter().find(|it| it.0).map(|it| it.1),
            });
        }
    }
    Ok((jars, entries))
}

/// As a URL is resolved. It keeps a chain of `../` entries from growing with each jar.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// Where the classes of the cache will say that a jar is, if it is no longer there.
fn old_path(path: &str, real: &Path, cache: &Requirements) -> Option<String> {
    let recorded =
        cache.locations.class_path.iter().map(|it| &it.path).filter(|it| Path::new(it).has_root());
    let known: Vec<_> = match cache.checks.heap_holds_jar_paths {
        true => cache.code_sources.iter().collect(),
        false => recorded.collect(),
    };
    let mut namesakes =
        known.into_iter().filter(|it| Path::new(it).file_name() == real.file_name());
    let is_in_place = namesakes.clone().any(|it| Path::new(it) == real || it == path);
    namesakes.next().filter(|_| cache.has_linked_classes && !is_in_place).cloned()
}

/// The jars, sorted by path as the JVM sorts them, and all else. A folder stands for what is in it.
pub(super) fn on_module_path(
    module_path: &[String],
    site: &Site,
) -> (Vec<JarFacts>, Vec<ModuleEntry>) {
    let is_exploded = |path: &str| site.has(format!("{path}/module-info.class"));
    let mut paths = Vec::new();
    for entry in module_path.iter().filter(|it| site.has(it)) {
        match site.is_folder(entry) && !is_exploded(entry) {
            true => paths.extend(site.names_in(entry).iter().map(|name| format!("{entry}/{name}"))),
            false => paths.push(entry.clone()),
        }
    }
    paths.sort();
    let (jars, others): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| path.ends_with(".jar"));
    let jar = |path: String| {
        let is_automatic_module =
            site.open_file(&path).and_then(Jar::open).is_some_and(|it| !it.has_module_info());
        JarFacts { path, is_automatic_module, ..JarFacts::default() }
    };
    let other = |path: String| ModuleEntry { is_exploded_module: is_exploded(&path), path };
    (jars.into_iter().map(jar).collect(), others.into_iter().map(other).collect())
}

pub(super) fn agents(options: &JvmOptions, site: &Site) -> Vec<Agent> {
    let paths = options
        .others
        .iter()
        .filter_map(|it| it.shown().strip_prefix("-javaagent:")?.split('=').next());
    let on_boot_path: Vec<_> =
        options.boot_class_path.iter().flat_map(|it| site.real_path(it)).collect();
    let agent = |path: &str| {
        let Some(mut jar) = site.open_file(path).and_then(Jar::open) else {
            return Agent { path: path.into(), ..Agent::default() };
        };
        let text = jar.manifest();
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        let added = jar::attribute(&text, "Boot-Class-Path").unwrap_or_default();
        let mut added = added
            .split_ascii_whitespace()
            .take(MAX_ENTRIES)
            .flat_map(|entry| site.real_path(folder.join(entry)));
        let [appends, transforms_classes] =
            jar.mentions(["appendToBootstrapClassLoaderSearch", "addTransformer"]);
        Agent {
            path: path.into(),
            has_premain: jar::attribute(&text, "Premain-Class").is_some(),
            extends_boot_path: added.next().is_some(),
            may_extend_boot_path: appends
                && site.real_path(path).is_ok_and(|it| !on_boot_path.contains(&it)),
            transforms_classes,
        }
    };
    BTreeSet::from_iter(paths).into_iter().map(agent).collect()
}
