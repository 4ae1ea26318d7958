//! From the words of a command to a `Launch`. Nothing is started.

use super::follow::Followed;
use super::launcher::Launcher;
use super::site::Site;
use super::sources::{Gathered, Jdk, VARIABLES, gather};
use super::{jars, runtime, search, trials};
use crate::error::{BadLaunch, Error, Result};
use crate::model::{Launch, LogOption, Requirements, Runtime, ShownLaunch};
use crate::read::system::Place;

impl Followed {
    /// With only those variables that have a part in it.
    pub(crate) fn shown(&self) -> ShownLaunch {
        let names = VARIABLES
            .into_iter()
            .chain(["CLASSPATH"])
            .chain(self.read_variables.iter().map(String::as_str));
        let value = |name: &str| {
            Some((name.into(), self.site.variable(name).filter(|it| !it.is_empty())?.into()))
        };
        ShownLaunch {
            words: [&self.program].into_iter().chain(&self.arguments).cloned().collect(),
            folder: self.site.real_path(".").unwrap_or_default().display().to_string(),
            variables: names.filter_map(value).collect(),
        }
    }
}

impl Launch {
    /// Reads a command such as `["java", "-jar", "app.jar"]`, and looks at the files that it and the cache name.
    ///
    /// Words of the form `NAME=value` before `java` set environment variables, as in a shell. A simple
    /// `sh -c` is followed, and so is a launcher that jpackage made.
    ///
    /// # Errors
    ///
    /// If the command starts no JDK, is not valid, or names a file of options that cannot be read.
    pub fn read(command: &[impl AsRef<str>], site: &Site, cache: &Requirements) -> Result<Self> {
        let words = command.iter().map(|word| word.as_ref().into()).collect();
        Self::of_followed(Followed::from_typed(words, site)?, cache)
    }

    pub(crate) fn of_followed(followed: Followed, cache: &Requirements) -> Result<Self> {
        let Followed { site, program, arguments, java, .. } = followed;
        let java = java.ok_or(Error::new(BadLaunch::ProgramNotFound));
        let (runtime, library) =
            java.and_then(|java| runtime::read(&java, &site)).map_err(|error| error.at(program))?;
        let mut launch = Self::of(runtime, &library, arguments, &site, cache)?;
        launch.start.workdir.take_if(|_| followed.is_embedded);
        Ok(Self {
            missing_programs: followed.missing_programs,
            unset_variables: followed.unset_variables,
            ..launch
        })
    }

    pub(crate) fn of(
        runtime: Runtime,
        library: &[u8],
        arguments: Vec<String>,
        site: &Site,
        cache: &Requirements,
    ) -> Result<Self> {
        let trials = trials::of_release(&cache.jvm);
        let jdk = Jdk {
            name: &runtime.jvm,
            linked_options: runtime.linked_options.as_deref(),
            trials: &trials,
        };
        let Gathered { options, launcher, misplaced } =
            gather(&arguments, site, &jdk, Some(cache))?;
        let Launcher { jar, wildcards, program_arguments, .. } = launcher;
        let variables = VARIABLES
            .into_iter()
            .filter(|name| site.variable(name).is_some_and(|it| !it.trim().is_empty()));

        let (mut jars, manifest_entries) = jars::on_class_path(&options.class_path, site, cache)?;
        let (modules, module_others) = jars::on_module_path(&options.module_path, site);
        let module_jars: Vec<_> = modules.iter().map(|it| it.path.clone()).collect();
        jars.extend(modules);
        let (recorded, folder) = (&cache.locations, options.common_folder(&cache.jvm));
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
            user_without_access: options.cache().and_then(|path| {
                site.system().user_without_access(&site.real_path(path).ok()?).map(String::from)
            }),
            folders_have_order: site.system().place() != Place::Packed,
            missing_programs: Vec::new(),
            unset_variables: Default::default(),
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
