//! From the words of a command to a `Launch`. Nothing is started.

use std::sync::Arc;

use super::followed::Followed;
use super::java::{JavaCommand, Main};
use super::sources::{Gathered, Jdk, VARIABLES, gather, gather_without_cache};
use super::{jars, obstacles, runtime, search, trials, words};
use crate::cache::Requirements;
use crate::deployment::error::BadLaunch;
use crate::deployment::model::examination::{Examination, Found, ShownLaunch};
use crate::deployment::model::launch::{Launch, Obstacle, Runtime};
use crate::deployment::model::option::{LogOption, TEMPORARY_FOLDER};
use crate::deployment::model::word::Word;
use crate::error::{Error, Result};
use crate::system::{Place, Site};

impl Followed {
    pub(crate) fn shown(&self) -> Result<ShownLaunch> {
        let names = VARIABLES
            .into_iter()
            .chain(["CLASSPATH"])
            .chain(self.read_variables.iter().map(String::as_str));
        let value = |name: &str| {
            let value = self.site.variable(name).filter(|it| !it.is_empty())?;
            let words = match words::of_variable(value) {
                Ok(options) if VARIABLES.contains(&name) => {
                    options.into_iter().map(Word::option).collect()
                }
                _ if name == "CLASSPATH" => vec![Word::path(value)],
                _ => vec![Word::hidden(value)],
            };
            Some((name.into(), Vec::from_iter(words.iter().map(Word::shown)).join(" ")))
        };
        let arguments = gather_without_cache(self)?.launcher.typed;
        Ok(ShownLaunch {
            words: [self.shown_program()].into_iter().chain(arguments).collect(),
            folder: self.site.real_path(".").unwrap_or_default().display().to_string(),
            variables: names.filter_map(value).collect(),
            launchers: self.launchers.clone(),
        })
    }

    pub(crate) fn examine(self, cache: Arc<Requirements>) -> Result<Examination> {
        let shown = self.shown();
        let launch = Box::new(Launch::of_followed(self, &cache)?);
        Ok(Examination { launch: Some(shown?), ..Found::WithLaunch(cache, launch).into() })
    }
}

impl Examination {
    /// Some errors are an answer, since the shell or `java` would stop at the same place.
    ///
    /// A `java` that is not found is one only in a launch that was read. In a typed one, it is a mistake in the typing.
    pub(crate) fn of_error(error: Error, is_typed: bool) -> Result<Self> {
        use BadLaunch::*;
        match error.cause_as() {
            Some(JavaNotFound) if !is_typed => Ok(Found::NoStart(error).into()),
            Some(
                NoJar | NoValue(_) | NoOptionsFile | OptionsFileDenied(_) | OpenQuote
                | UnsetVariable(_) | NoApplication(_) | NotANumber(_),
            ) => Ok(Found::NoStart(error).into()),
            _ => Err(error),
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

    fn of_followed(followed: Followed, cache: &Requirements) -> Result<Self> {
        let program = followed.shown_program();
        let Followed { site, arguments, java, .. } = followed;
        let java = java.ok_or(Error::new(BadLaunch::JavaNotFound));
        let (runtime, library) =
            java.and_then(|java| runtime::read(&java, &site)).map_err(|error| error.at(program))?;
        let mut launch = Self::of(runtime, &library, arguments, &site, cache)?;
        launch.start.workdir.take_if(|_| followed.is_embedded);
        launch.obstacles.extend(followed.blocked_programs.into_iter().map(Obstacle::NotExecutable));
        if let Some(heap) = followed.launchers.calculated_heap {
            // The calculator's own -Xmx comes last in that variable, so only a later source overrides it.
            let overridden = words::of_variable(site.variable(VARIABLES[0]).unwrap_or_default())?;
            let size = launch.options.flags.get("MaxHeapSize");
            if size.is_none_or(|size| overridden.iter().any(|it| it == size.exposed())) {
                launch.options.flags.remove("MaxHeapSize");
                launch.options.calculated_heap = Some(heap);
            }
        }
        Ok(Self {
            launchers: followed.launchers,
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
            linked_options: runtime.linked_options.as_ref(),
            trials: &trials,
        };
        let Gathered { options, launcher, misplaced, has_second_options_file } =
            gather(&arguments, site, &jdk, Some(cache))?;
        let JavaCommand { main, wildcards, program_arguments, typed, .. } = launcher;
        let jar = if let Main::Jar(path) = &main { Some(path.clone()) } else { None };
        let every_word = (typed.into_iter().chain(options.typed.clone()))
            .chain(misplaced.iter().map(|it| it.word.clone()))
            .chain(program_arguments.iter().map(Word::hidden));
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
        let log_folders =
            options.others.iter().filter_map(|it| LogOption::of(it.shown())?.folder());
        let log_folders =
            log_folders.chain(options.value("StartFlightRecording").map(|_| TEMPORARY_FOLDER));
        let files =
            site.survey(paths.map(String::as_str).chain(options.cache()).chain(log_folders))?;
        let start = site.start(arguments, every_word.collect());
        let mut launch = Self {
            agents: jars::agents(&options, site),
            cache_flag_for_program: program_arguments
                .into_iter()
                .find(|word| word.starts_with("-XX:AOTCache="))
                .map(Word::option),
            names_this_cache: options
                .cache()
                .is_some_and(|path| search::is_this_cache(path, site, cache)),
            fitting_workdir: search::fitting_workdir(site, cache, &options),
            unknown_names: trials::unknown_names(&options, &trials, &runtime, library),
            start,
            variables: variables.collect(),
            confirmation: None,
            obstacles: Vec::from_iter(
                has_second_options_file.then_some(Obstacle::SecondOptionsFile),
            ),
            folders_have_order: site.system().place() != Place::Packed,
            launchers: Default::default(),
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
        };
        let of_main = obstacles::of_main(main, &launch, site, cache);
        let of_user = obstacles::of_user(&launch, site);
        launch.obstacles.extend(of_user.into_iter().chain(of_main));
        Ok(launch)
    }
}
