//! From the words of a command to a `Launch`. Nothing is started.

use super::launcher::Launcher;
use super::options::{self, Direct};
use super::site::Site;
use super::{jars, runtime, search, trials, words};
use crate::error::{BadLaunch, Result};
use crate::model::{Launch, LogOption, Misplaced, Requirements, Runtime, jvm};

/// In the order in which their options are read.
const VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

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
        let (runtime, library) = runtime::find(program, &site)?;
        Self::of(runtime, &library, words.map(String::from).collect(), &site, cache)
    }

    pub(crate) fn of(
        runtime: Runtime,
        library: &[u8],
        arguments: Vec<String>,
        site: &Site,
        cache: &Requirements,
    ) -> Result<Self> {
        let separator = if jvm::is_windows(&runtime.jvm) { ';' } else { ':' };
        let trials = trials::of_release(&cache.jvm);
        let mut direct = Direct { trials: &trials, misplaced: Vec::new() };
        let [tool, launcher, last] = VARIABLES.map(|name| site.variable(name).unwrap_or_default());
        let variables = VARIABLES
            .into_iter()
            .filter(|name| site.variable(name).is_some_and(|it| !it.trim().is_empty()));

        let early = words::of_variable(launcher).map_err(|error| error.at(VARIABLES[1]))?;
        let Launcher { options, jar, wildcards, refused, program_arguments } =
            Launcher::run(early, arguments.clone(), site, separator, &cache.checks)?;
        let linked =
            direct.words(runtime.linked_options.as_deref().unwrap_or_default(), "lib/modules")?;
        let options =
            [linked, direct.words(tool, VARIABLES[0])?, options, direct.words(last, VARIABLES[2])?]
                .concat();
        let options = options::parse(options, site, separator, &mut direct)?;
        let mut misplaced = direct.misplaced;
        if options.switch("IgnoreUnrecognizedVMOptions") == Some(true) {
            // The JVM then passes over an option that it does not know, and over any other word.
            misplaced.clear();
        }
        misplaced.extend(
            refused.into_iter().take(1).map(|word| Misplaced { word, source: VARIABLES[1].into() }),
        );

        let (mut jars, manifest_entries) = jars::on_class_path(&options.class_path, site, cache)?;
        let (modules, module_others) = jars::on_module_path(&options.module_path, site);
        let module_jars: Vec<_> = modules.iter().map(|it| it.path.clone()).collect();
        jars.extend(modules);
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
            .chain(manifest_entries.iter().map(|entry| &entry.path))
            .chain(&jar);
        let log_folders = options.others.iter().filter_map(|it| LogOption::of(it)?.folder());
        let files =
            site.survey(paths.map(String::as_str).chain(options.cache()).chain(log_folders))?;
        Ok(Self {
            agents: jars::agents(&options, site),
            cache_flag_for_program: program_arguments
                .into_iter()
                .find(|word| word.starts_with("-XX:AOTCache=")),
            names_this_cache: options
                .cache()
                .is_some_and(|path| search::is_this_cache(path, site, cache)),
            fitting_workdir: search::fitting_workdir(site, cache, &options),
            unknown_names: trials::unknown_names(&options, &trials, &runtime, library),
            start: site.start(arguments),
            variables: variables.collect(),
            confirmation: None,
            runtime,
            options,
            jar,
            module_jars,
            module_others,
            manifest_entries,
            jars,
            misplaced,
            trials,
            wildcards,
            files,
        })
    }
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    word.split_once('=').filter(|(name, _)| is_name(name))
}
