//! What a launch looks up at its site.

use std::io;
use std::path::{Path, PathBuf};

use crate::cache::{Files, Requirements};
use crate::deployment::error::BadLaunch;
use crate::deployment::model::launch::Start;
use crate::deployment::model::word::Word;
use crate::error::{Error, Result};
use crate::files::typed;
use crate::system::{Place, Site};

const MAX_OPTION_FILE_BYTES: u64 = 16 << 20;

impl Site {
    /// Looks for the files that a cache recorded, for a diagnosis without a launch.
    ///
    /// With `cache_path`, a relative path that leads nowhere from the working folder is also tried from the cache's folder.
    pub(crate) fn recorded_files(
        &self,
        cache: &Requirements,
        cache_path: Option<&Path>,
    ) -> Result<Files> {
        let survey = |site: &Self| site.survey(cache.locations.all().map(|it| it.path.as_str()));
        self.require_folders()?;
        let mut files = survey(self)?;
        let folder = cache_path.map(|path| path.parent().unwrap_or(path));
        let folder = folder.and_then(|folder| match self.system().place() {
            Place::Below(root) => folder.strip_prefix(root).ok(),
            _ => Some(folder),
        });
        if let Some(folder) = folder {
            let mut beside = survey(&self.clone().with_workdir(folder))?;
            beside.0.append(&mut files.0);
            files = beside;
        }
        Ok(files)
    }

    pub(crate) fn start(&self, arguments: Vec<String>, words: Vec<Word>) -> Start {
        let arguments = arguments.into_iter().map(Word::hidden).collect();
        let variables =
            self.variables().into_iter().map(|(name, it)| (name, Word::hidden(it))).collect();
        let workdir = self.real_path(".").ok().filter(|_| self.system().place() == Place::Here);
        Start { arguments, variables, words, workdir }
    }

    pub(crate) fn require_folders(&self) -> Result<()> {
        let missing = |what: BadLaunch, path: &Path| Err(Error::new(what).at(path.display()));
        match self.system().place() {
            Place::Below(root) if !root.is_dir() => missing(BadLaunch::NoRoot, root),
            _ if !self.is_folder(".") => missing(BadLaunch::NoWorkdir, &self.workdir),
            _ => Ok(()),
        }
    }

    /// The real path of a program. One that is named without a folder is searched for in `PATH`.
    pub(crate) fn find_program(&self, program: &str) -> Option<PathBuf> {
        let candidates: Vec<PathBuf> = if Path::new(program).components().count() > 1 {
            vec![program.into()]
        } else {
            let folders = self
                .variable("PATH")
                .into_iter()
                .flat_map(|it| self.system().place().folders_of(it));
            folders
                .chain(self.system().other_program_folders())
                .map(|it| it.join(program))
                .collect()
        };
        let candidates =
            candidates.into_iter().flat_map(|it| [it.clone(), it.with_extension("exe")]);
        let found =
            candidates.filter(|it| self.is_file(it)).filter_map(|it| self.real_path(it).ok());
        // The search passes over a file that cannot be run, and fails with it if there is no other.
        found.min_by_key(|real| !self.system().is_executable(real))
    }

    /// The user who runs the launch, if that user is known and may not read this file.
    pub(crate) fn user_without_access(&self, path: &str) -> Option<&str> {
        self.system().user_without_access(&self.real_path(path).ok()?)
    }

    /// The text of a file of options.
    pub(crate) fn options_in(&self, path: &str) -> Result<String> {
        let read = || -> Result<String> {
            if self.real_path(path).is_err_and(|it| it.kind() == io::ErrorKind::NotFound) {
                return Err(BadLaunch::NoOptionsFile.into());
            }
            if let Some(user) = self.user_without_access(path) {
                return Err(BadLaunch::OptionsFileDenied(user.into()).into());
            }
            let bytes = typed::read_limited(self.open(path)?, MAX_OPTION_FILE_BYTES)?;
            if encoding_rs::Encoding::for_bom(&bytes).is_some() || bytes.contains(&0) {
                return Err(BadLaunch::Encoding.into());
            }
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        read().map_err(|error| error.at(Word::path(path)))
    }

    /// A path that may not be looked at is an error: it may well exist for the JVM.
    pub(crate) fn survey<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Result<Files> {
        let mut files = Files::default();
        for path in paths {
            match self.look_at(path) {
                Ok(file) => drop(files.0.insert(path.into(), file)),
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    return Err(Error::unreadable(error).at(path));
                }
                Err(_) => {}
            }
        }
        Ok(files)
    }
}
