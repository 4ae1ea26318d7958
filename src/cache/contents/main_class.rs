//! Finds the class that training most likely started.

use std::sync::Arc;

use foldhash::HashMap;

use super::census::{Census, Class};
use super::manifests::is_run_as_jar;
use crate::cache::class::Declaration;
use crate::cache::error::Decoded;
use crate::cache::raw::{Header, Objects};
use crate::cache::requirements::manifest_of;
use crate::files::attribute;
use crate::training::{ClassName, Loader, MainClass};

/// Published jars have one of these, and a team's own jar seldom does.
const OF_LIBRARIES: [&str; 2] = ["Bundle-SymbolicName", "Automatic-Module-Name"];
const MAIN_DESCRIPTORS: [&[u8]; 2] = [b"([Ljava/lang/String;)V", b"()V"];

/// `None` also if the layout cannot read what it takes.
pub(super) fn find(
    objects: &Objects<'_>,
    header: &Header,
    census: &Census<'_>,
) -> Option<MainClass> {
    let by_jar = is_run_as_jar(header, &census.paths).then(|| of_first_jar(objects, census));
    by_jar.flatten().or_else(|| by_main_methods(objects, census).ok()?)
}

fn of_first_jar(objects: &Objects<'_>, census: &Census<'_>) -> Option<MainClass> {
    let (path, location) = census.paths.class_path.first()?;
    let (manifest, _) = manifest_of(objects, &census.keys, *location).ok()?;
    let class_in = |key| Some(ClassName::spelled(&attribute(manifest, key)?.replace('/', ".")));
    let class = class_in("Main-Class")?;
    let is_cached = census.classes.iter().any(|it| it.name == class && it.loader != Loader::Custom);
    let is_left_out = || census.classes.iter().all(|it| it.source.as_deref() != Some(path));
    let start_class = class_in("Start-Class");
    (is_cached || is_left_out()).then(|| MainClass {
        class,
        source: path.as_str().into(),
        start_class,
    })
}

/// Libraries have `main` methods too, so the jar's manifest and its place on the path decide between them.
fn by_main_methods(objects: &Objects<'_>, census: &Census<'_>) -> Decoded<Option<MainClass>> {
    let mut jars = HashMap::default();
    for (position, (_, path, location)) in census.paths.entries().enumerate() {
        let (manifest, _) = manifest_of(objects, &census.keys, location)?;
        let is_library = OF_LIBRARIES.iter().any(|key| attribute(manifest, key).is_some());
        jars.entry(path).or_insert((attribute(manifest, "Main-Class"), is_library, position));
    }
    let of_app = census.classes.iter().filter(|class| class.loader == Loader::App);
    let mut candidates: Vec<_> = of_app.filter_map(|it| Some((it, it.source.as_ref()?))).collect();
    candidates.sort_by_cached_key(|&(class, source)| {
        let jar = jars.get(&**source);
        let is_named = jar.is_some_and(|(named, ..)| named.as_deref() == Some(class.name.as_str()));
        let place = jar.map_or((false, usize::MAX), |&(_, is_library, at)| (is_library, at));
        (!is_named, place, class.name.as_str().len())
    });
    for (class, source) in candidates {
        if declares_main(objects, class)? {
            let (class, source) = (class.name.clone(), Arc::clone(source));
            return Ok(Some(MainClass { class, source, start_class: None }));
        }
    }
    Ok(None)
}

fn declares_main(objects: &Objects<'_>, class: &Class<'_>) -> Decoded<bool> {
    let methods = objects.layout.class.methods;
    for address in objects.pointers(class.object, methods, "array of methods")? {
        let member = Declaration::at(objects, address?)?.name_and_type(objects)?;
        if objects.symbol(member.name)? == b"main"
            && MAIN_DESCRIPTORS.contains(&objects.symbol(member.descriptor)?)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
