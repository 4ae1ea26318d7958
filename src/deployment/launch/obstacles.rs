//! What keeps a launch from starting, other than its options: its main class, and who may read its files.

use std::io::BufReader;
use std::path::Path;

use super::java::Main;
use super::jimage;
use crate::cache::Requirements;
use crate::deployment::model::launch::{Launch, Obstacle};
use crate::deployment::model::word::Word;
use crate::files::{Jar, jar};
use crate::system::Site;

/// No JVM starts without these files of its JDK.
const OF_THE_JDK: [&str; 6] = [
    "lib/modules",
    "lib/jvm.cfg",
    "lib/libjli.so",
    "lib/libjava.so",
    "lib/libjimage.so",
    "lib/server/libjvm.so",
];

/// Every place that the launch loads classes from.
fn places(launch: &Launch) -> impl Iterator<Item = &str> {
    let options = &launch.options;
    let typed =
        options.class_path.iter().chain(&options.boot_class_path).chain(&launch.module_jars);
    typed
        .chain(launch.manifest_entries.iter().map(|it| &it.path))
        .chain(launch.module_others.iter().map(|it| &it.path))
        .chain(launch.agents.iter().map(|it| &it.path))
        .map(String::as_str)
        .chain(options.searches_workdir.then_some("."))
}

pub(super) fn of_user(launch: &Launch, site: &Site) -> Vec<Obstacle> {
    if let Some(user) = site.system().unknown_user() {
        return vec![Obstacle::UnknownUser(user.into())];
    }
    let of_jdk = OF_THE_JDK.map(|file| format!("{}/{file}", launch.runtime.home));
    let files =
        of_jdk.iter().map(String::as_str).chain(places(launch)).chain(launch.options.cache());
    let unreadable = |path: &str| {
        let user = site.user_without_access(path).filter(|_| site.is_file(path))?;
        Some(Obstacle::Unreadable { path: path.into(), user: user.into() })
    };
    files.filter_map(unreadable).collect()
}

pub(super) fn of_main(
    main: Main,
    launch: &Launch,
    site: &Site,
    cache: &Requirements,
) -> Option<Obstacle> {
    // A jar that cannot be opened here proves nothing if training had it. Another check says whether it has changed.
    let is_of_training = |path: &str| {
        let (files, mut recorded) = (&launch.files, cache.locations.all());
        files.has(path)
            && recorded
                .any(|it| files.are_same(&it.path, path) || it.state.admits(files.state(path)))
    };
    let class = match main {
        Main::None => return Some(Obstacle::NoMain),
        Main::OfModule => return None,
        Main::Source(path) => {
            return (!site.is_file(path.exposed())).then_some(Obstacle::NoSourceFile(path));
        }
        Main::Class(class) => class,
        Main::Jar(path) => match site.open_file(&path).and_then(Jar::open) {
            // Another check names a jar that is missing.
            None if !launch.files.has(&path) || is_of_training(&path) => return None,
            jar => match jar.and_then(|mut it| jar::attribute(&it.manifest(), "Main-Class")) {
                Some(class) => Word::path(class),
                None => return Some(Obstacle::NotRunnable(path)),
            },
        },
    };
    let name = class.exposed().replace('.', "/");
    let file = format!("{name}.class");
    let holds_it = |place: &str| match site.open_file(place).and_then(Jar::open) {
        Some(jar) => jar.has_class_file(&file),
        None if site.is_folder(place) => site.is_file(Path::new(place).join(&file)),
        None => is_of_training(place),
    };
    let is_of_jdk = || {
        let image = site.open(Path::new(&launch.runtime.home).join(OF_THE_JDK[0]));
        image.is_ok_and(|image| jimage::has_class(BufReader::new(image), &name))
    };
    // Such a loader can find a class anywhere.
    let has_own_loader = launch.options.properties.contains_key("java.system.class.loader");
    let is_found = has_own_loader || places(launch).any(holds_it) || is_of_jdk();
    (!is_found).then_some(Obstacle::NoMainClass(class))
}
