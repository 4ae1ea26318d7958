//! Reads a `java` command line, and the files that it names. Nothing is started.

mod launcher;

mod options;
mod runtime;
mod site;
pub(crate) mod words;

use std::collections::BTreeSet;
use std::io::BufReader;

use self::launcher::Launcher;
pub use self::site::Site;
use super::{manifest, text};
use crate::error::{BadLaunch, Error, Result};
use crate::model::{Launch, Requirements, Runtime, jvm};

impl Launch {
    /// Reads a command such as `["java", "-jar", "app.jar"]`, and looks at the files that it and the cache name.
    ///
    /// Words of the form `NAME=value` before `java` set environment variables, as in a shell.
    ///
    /// # Errors
    ///
    /// If the command starts no JDK, is not valid, or names a file of options that cannot be read.
    pub fn read(command: &[impl AsRef<str>], site: &Site, cache: &Requirements) -> Result<Self> {
        site.require_folders()?;
        let mut site = site.clone();
        let mut words = command.iter().map(AsRef::as_ref).peekable();
        words.next_if_eq(&"env");
        while let Some((name, value)) = words.peek().and_then(|word| assignment(word)) {
            site = site.with_variable(name, value);
            words.next();
        }
        let program = words.next().ok_or(BadLaunch::NoProgram)?;
        Self::of(runtime::find(program, &site)?, words.map(String::from).collect(), &site, cache)
    }

    pub(crate) fn of(
        runtime: Runtime,
        arguments: Vec<String>,
        site: &Site,
        cache: &Requirements,
    ) -> Result<Self> {
        let separator = if jvm::is_windows(&runtime.jvm) { ';' } else { ':' };
        let mut variables = Vec::new();
        let mut options_in = |name| {
            let words = words::of_variable(site.variable(name).unwrap_or_default());
            let words = words.map_err(|error| error.at(name))?;
            variables.extend((!words.is_empty()).then_some(name));
            Ok::<_, Error>(words)
        };
        let first = options_in("JAVA_TOOL_OPTIONS")?;
        let arguments = [options_in("JDK_JAVA_OPTIONS")?, arguments].concat();
        let Launcher { options, jar, wildcards } = Launcher::run(arguments, site, separator)?;
        let options = [first, options, options_in("_JAVA_OPTIONS")?].concat();
        let options = options::parse(options, site, separator)?;

        let module_jars = module_jars(&options.module_path, site);
        let manifest_entries = manifest_entries(&options.class_path, site);
        let (recorded, folder) = (&cache.locations, options.common_folder());
        let moved: Vec<_> = recorded.all().map(|it| recorded.moved(it, folder)).collect();
        let lists = [
            &options.boot_class_path,
            &options.class_path,
            &options.module_path,
            &module_jars,
            &moved,
        ];
        let paths = (lists.into_iter().flatten())
            .chain(recorded.all().map(|location| &location.path))
            .chain(manifest_entries.iter().map(|(_, entry)| entry))
            .chain(&jar);
        let files = site.survey(paths.map(String::as_str).chain(options.cache()))?;
        Ok(Self {
            runtime,
            options,
            jar,
            module_jars,
            manifest_entries,
            wildcards,
            variables,
            files,
        })
    }
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    word.split_once('=').filter(|(name, _)| is_name(name))
}

/// A folder stands for its jars, and the JVM sorts them all by path.
fn module_jars(module_path: &[String], site: &Site) -> Vec<String> {
    let mut jars = Vec::new();
    for entry in module_path {
        match site.on_host(entry) {
            Ok(path) if path.is_dir() => {
                jars.extend(site.names_in(entry).iter().map(|name| format!("{entry}/{name}")));
            }
            Ok(_) => jars.push(entry.clone()),
            Err(_) => {}
        }
    }
    jars.retain(|path| path.ends_with(".jar"));
    jars.sort();
    jars
}

/// Each entry that the jars lead to, directly or not, after the jar that names it.
fn manifest_entries(class_path: &[String], site: &Site) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    let mut seen = BTreeSet::new();
    let mut waiting: Vec<_> = class_path.iter().rev().cloned().collect();
    while let Some(jar) = waiting.pop() {
        let path =
            site.on_host(&jar).ok().filter(|path| path.is_file() && seen.insert(path.clone()));
        // What is no jar has no manifest, and the JVM passes over it too.
        let file = path.and_then(|path| text::open(&path).ok());
        let folder = jar.rfind('/').map_or("", |at| &jar[..=at]);
        for url in
            file.and_then(|file| manifest::class_path_of(BufReader::new(file))).unwrap_or_default()
        {
            let path = percent_encoding::percent_decode_str(url.trim_start_matches("file:"));
            let path = path.decode_utf8_lossy();
            let path = if path.starts_with('/') { path.into() } else { format!("{folder}{path}") };
            waiting.push(path.clone());
            entries.push((jar.clone(), path));
        }
    }
    entries
}
