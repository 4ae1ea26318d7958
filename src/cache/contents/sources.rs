//! A row for each jar and module, and what the file shows of a jar that has no class in it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use super::census::Census;
use super::main_class;
use super::manifests::{is_from_manifest, is_run_as_jar};
use crate::cache::class::{is_interface, method_count};
use crate::cache::error::Decoded;
use crate::cache::raw::{Header, Objects};
use crate::cache::requirements::{Release, manifest_of};
use crate::files::jar;
use crate::training::{
    ClassName, ClassSource, Loader, Sign, SourceKind, Sources, Training, file_name, is_hidden,
    is_named_like_the_jdks, jvm,
};

pub(crate) fn read(
    objects: &Objects<'_>,
    header: &Header,
    census: &Census<'_>,
    profiles: impl FnOnce() -> Decoded<Option<Training>>,
) -> Decoded<Sources> {
    let empty = ClassSource::without_classes;
    let (mut with_classes, mut interfaces) = (BTreeMap::new(), BTreeSet::new());
    for class in &census.classes {
        let row = with_classes
            .entry((class.kind, class.source.clone()))
            .or_insert_with(|| empty(class.kind, class.source.clone()));
        row.classes += 1;
        if is_hidden(class.name.as_str()) {
            *row.hidden.get_or_insert(0) += 1;
        }
        row.trained_classes.extend((class.trained_methods > 0).then(|| class.name.clone()));
        let is_application = class.kind != SourceKind::Runtime || class.loader == Loader::App;
        if is_application && !is_hidden(class.name.as_str()) {
            let methods = method_count(objects, class.object)?;
            row.declared.get_or_insert_default().insert(class.name.clone(), methods);
            if is_interface(objects, class.object)? {
                interfaces.insert(class.name.clone());
            }
        }
    }
    let entries = census.paths.entries().map(|(kind, path, _)| {
        let source = Some(Arc::from(path));
        // A jar that is on the path twice gave its classes the first time.
        with_classes.remove(&(kind, source.clone())).unwrap_or_else(|| empty(kind, source))
    });
    let mut list: Vec<_> = entries.collect();
    list.extend(with_classes.into_values());
    list.iter_mut().for_each(|row| row.trained_classes.sort_unstable());

    let main = main_class::find(objects, header, census);
    let mut sources = Sources { list, called_but_absent: Vec::new(), interfaces, main };
    if sources.empty_jars().next().is_some() {
        let cached: HashSet<_> = census.classes.iter().map(|class| class.name.as_str()).collect();
        add_signs(&mut sources.list, objects, header, census, &cached)?;
        sources.called_but_absent = called_but_absent(profiles()?, &cached);
    }
    if jvm::feature_release(&header.jvm) == Some(25) {
        // Training follows only a `Class-Path` that is spelled so, where the class loader follows any.
        let is_listed = |url: &str| census.paths.entries().any(|(_, path, _)| path.ends_with(url));
        for (_, path, location) in census.paths.entries() {
            let text = manifest_of(objects, &census.keys, location)?.0;
            if memchr::memmem::find(text, b"Class-Path: ").is_none() {
                let urls = jar::class_path_in(text);
                objects.budget.decode(urls.len() * census.paths.class_path.len())?;
                let row = |url: String| ClassSource {
                    signs: vec![Sign::OtherCapitals],
                    named_by: Some(file_name(path).into()),
                    ..empty(SourceKind::ClassPath, Some(url.into()))
                };
                sources.list.extend(urls.into_iter().filter(|url| !is_listed(url)).map(row));
            }
        }
    }
    Ok(sources)
}

/// `list` starts with the entries of the paths.
fn add_signs(
    list: &mut [ClassSource],
    objects: &Objects<'_>,
    header: &Header,
    census: &Census<'_>,
    cached: &HashSet<&str>,
) -> Decoded<()> {
    let manifests = census
        .paths
        .entries()
        .map(|(.., location)| Ok(manifest_of(objects, &census.keys, location)?.0));
    let manifests: Vec<_> = manifests.collect::<Decoded<_>>()?;
    // Each entry of a manifest that the JVM may have misread, with the jar that has that manifest.
    let urls = manifests.iter().zip(census.paths.entries()).flat_map(|(manifest, (_, jar, _))| {
        jar::class_path_in(manifest).into_iter().map(move |url| (url, jar))
    });
    let (absolute, mut escaped): (Vec<_>, Vec<_>) =
        urls.partition(|(url, _)| url.starts_with('/') || url.starts_with("file:/"));
    escaped.retain(|(url, _)| url.contains('%'));
    let file_type = Release::of(header).map(|release| release.class_paths.file_type);
    let is_run_as_jar = is_run_as_jar(header, &census.paths);
    let first_jar = census.paths.boot_class_path.len();

    for (index, (row, (_, path, location))) in
        list.iter_mut().zip(census.paths.entries()).enumerate()
    {
        if row.classes > 0 {
            continue;
        }
        objects.budget.decode(absolute.len() + escaped.len())?;
        let naming = absolute.iter().find(|(url, _)| is_taken_as_relative(url, path));
        let is_named_absolutely = naming.is_some();
        let main_class = jar::attribute(manifests[index], "Main-Class");
        let is_missing =
            file_type.map(|at| location.u32(at)).transpose()?.is_some_and(|it| it != 0);
        let is_escaped = is_missing && is_from_manifest(header, location) && path.contains('%');
        let escaping = escaped.iter().find(|(url, _)| is_escaped && path.ends_with(url));
        row.named_by = naming.or(escaping).map(|(_, jar)| file_name(jar).into());
        let signs = [
            (Sign::Signed, memchr::memmem::find(manifests[index], b"-Digest: ").is_some()),
            (Sign::NamedAbsolutely, is_named_absolutely),
            (Sign::NoJar, is_missing && !is_named_absolutely && !is_escaped),
            (Sign::Escaped, is_escaped),
            (
                Sign::HoldsMainClass,
                is_run_as_jar
                    && index == first_jar
                    && row.kind == SourceKind::ClassPath
                    && main_class.is_some_and(|it| !cached.contains(&*it)),
            ),
        ];
        row.signs =
            signs.into_iter().filter_map(|(sign, is_there)| is_there.then_some(sign)).collect();
    }
    Ok(())
}

/// The JVM puts the folder of the jar that names an entry before it, even before an absolute one, and then finds nothing.
fn is_taken_as_relative(url: &str, stored_path: &str) -> bool {
    match stored_path.strip_suffix(url) {
        Some("") => url.starts_with("file:"),
        Some(folder) => folder.ends_with(['/', '\\']),
        None => false,
    }
}

/// The classes that a profile shows calls of, and that the cache lacks. A call that ran had its class
/// loaded, so the JVM left that class out. The JDK's are not listed: it always leaves some of those out.
fn called_but_absent(training: Option<Training>, cached: &HashSet<&str>) -> Vec<ClassName> {
    let profiles =
        training.iter().flat_map(|it| &it.methods).filter_map(|method| method.profile.as_ref());
    let calls = profiles
        .flat_map(|profile| &profile.calls)
        .filter(|call| call.total() > 0 || call.removed_calls.is_some());
    let classes = calls.map(|call| call.callee.class()).filter(|class| {
        !class.starts_with(['<', '[']) && !is_named_like_the_jdks(class) && !cached.contains(class)
    });
    classes.collect::<BTreeSet<_>>().into_iter().map(ClassName::spelled).collect()
}
