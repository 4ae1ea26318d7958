//! Where a launch happens: its file system, its working folder and its environment.

use std::fmt;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::BadLaunch;
use super::model::launch::Start;
use super::model::word::Word;
use super::system::{Disk, Entry, Place, Root, System, Variables};
use crate::cache::{FileState, Files, FoundFile, Requirements};
use crate::error::{Error, Result};
use crate::files::{BadFile, Extent, typed};

const MAX_OPTION_FILE_BYTES: u64 = 16 << 20;

/// Where a launch happens. By default: here, with no environment variables.
#[derive(Clone)]
pub struct Site {
    system: Arc<dyn System>,
    workdir: PathBuf,
    /// Besides those of the system.
    variables: Variables,
}

/// Without its variables, which may be secrets.
impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("workdir", &self.workdir).finish_non_exhaustive()
    }
}

impl Default for Site {
    fn default() -> Self {
        Self::of(Disk::default())
    }
}

impl Site {
    pub(crate) fn of(system: impl System + 'static) -> Self {
        Self { system: Arc::new(system), workdir: PathBuf::new(), variables: Variables::new() }
    }

    /// With the environment variables of this process.
    pub fn of_this_process() -> Self {
        Self::of(Disk::with_variables_of_this_process())
    }

    /// Resolves every path and link inside this folder, such as an unpacked container image.
    /// The launch then has only the variables that are set with [`with_variable`](Self::with_variable).
    #[must_use]
    pub fn with_root(self, root: impl Into<PathBuf>) -> Self {
        Self { system: Arc::new(Root::inside(&*self.system, root.into())), ..self }
    }

    /// Where relative paths start. With a root, it is a path inside that.
    #[must_use]
    pub fn with_workdir(self, workdir: impl Into<PathBuf>) -> Self {
        Self { workdir: workdir.into(), ..self }
    }

    /// Sets an environment variable.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(self.system.place().key_of(name), value.into());
        self
    }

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
        let folder = folder.and_then(|folder| match self.system.place() {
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

    pub(crate) fn has_workdir(&self) -> bool {
        !self.workdir.as_os_str().is_empty()
    }

    pub(crate) fn system(&self) -> &dyn System {
        &*self.system
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        let key = self.system.place().key_of(name);
        self.variables.get(&key).or(self.system.variables().get(&key)).map(String::as_str)
    }

    pub(super) fn variables(&self) -> Variables {
        self.system.variables().clone().into_iter().chain(self.variables.clone()).collect()
    }

    pub(super) fn start(&self, arguments: Vec<String>, words: Vec<Word>) -> Start {
        let arguments = arguments.into_iter().map(Word::hidden).collect();
        let variables =
            self.variables().into_iter().map(|(name, it)| (name, Word::hidden(it))).collect();
        let workdir = self.real_path(".").ok().filter(|_| self.system.place() == Place::Here);
        Start { arguments, variables, words, workdir }
    }

    pub(crate) fn require_folders(&self) -> Result<()> {
        let missing = |what: BadLaunch, path: &Path| Err(Error::new(what).at(path.display()));
        match self.system.place() {
            Place::Below(root) if !root.is_dir() => missing(BadLaunch::NoRoot, root),
            _ if !self.is_folder(".") => missing(BadLaunch::NoWorkdir, &self.workdir),
            _ => Ok(()),
        }
    }

    /// The absolute path without links, as the launch would see it.
    pub(crate) fn real_path(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        self.system.real_path(&self.workdir.join(path))
    }

    /// The real path of a program. One that is named without a folder is searched for in `PATH`.
    pub(super) fn find_program(&self, program: &str) -> Option<PathBuf> {
        let candidates: Vec<PathBuf> = if Path::new(program).components().count() > 1 {
            vec![program.into()]
        } else {
            let folders =
                self.variable("PATH").into_iter().flat_map(|it| self.system.place().folders_of(it));
            folders.chain(self.system.other_program_folders()).map(|it| it.join(program)).collect()
        };
        let candidates =
            candidates.into_iter().flat_map(|it| [it.clone(), it.with_extension("exe")]);
        let found =
            candidates.filter(|it| self.is_file(it)).filter_map(|it| self.real_path(it).ok());
        // The search passes over a file that cannot be run, and fails with it if there is no other.
        found.min_by_key(|real| !self.system.is_executable(real))
    }

    /// The user who runs the launch, if that user is known and may not read this file.
    pub(super) fn user_without_access(&self, path: &str) -> Option<&str> {
        self.system.user_without_access(&self.real_path(path).ok()?)
    }

    pub(crate) fn open(&self, path: impl AsRef<Path>) -> Result<Extent> {
        self.real_path(&path).and_then(|real| self.system.open(&real)).map_err(|error| match error
            .kind()
        {
            io::ErrorKind::NotFound => Error::new(BadFile::Missing).caused_by(error),
            _ if self.is_folder(path) => BadFile::Folder.into(),
            _ => Error::unreadable(error),
        })
    }

    pub(super) fn open_file(&self, path: &str) -> Option<BufReader<Extent>> {
        self.open(path).ok().map(BufReader::new)
    }

    pub(super) fn has(&self, path: impl AsRef<Path>) -> bool {
        self.real_path(path).is_ok()
    }

    pub(super) fn is_file(&self, path: impl AsRef<Path>) -> bool {
        self.look_at(path).is_ok_and(|it| matches!(it.state, FileState::File { .. }))
    }

    pub(super) fn is_folder(&self, path: impl AsRef<Path>) -> bool {
        self.look_at(path).is_ok_and(|it| matches!(it.state, FileState::Folder { .. }))
    }

    /// In the file system's order, which is the order in which `java` expands a wildcard.
    pub(super) fn names_in(&self, folder: impl AsRef<Path>) -> Vec<String> {
        self.real_path(folder).map(|real| self.system.names_in(&real)).unwrap_or_default()
    }

    /// The text of a file of options.
    pub(super) fn options_in(&self, path: &str) -> Result<String> {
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

    pub(super) fn look_at(&self, path: impl AsRef<Path>) -> io::Result<FoundFile> {
        match self.system.entry(&self.real_path(path)?)? {
            Entry::Found(file) => Ok(file),
            Entry::Link(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
