//! Where a launch happens, and where its jars are looked for: a file system, a working folder and an environment.

use std::fmt;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{Disk, Root};
use super::interface::{Entry, System, Variables};
use crate::cache::{FileState, FoundFile};
use crate::error::{Error, Result};
use crate::files::{BadFile, Extent};

/// Where a launch happens. By default: here, with no environment variables.
#[derive(Clone)]
pub struct Site {
    system: Arc<dyn System>,
    pub(crate) workdir: PathBuf,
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

    pub(crate) fn variables(&self) -> Variables {
        self.system.variables().clone().into_iter().chain(self.variables.clone()).collect()
    }

    /// The absolute path without links, as the launch would see it.
    pub(crate) fn real_path(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        self.system.real_path(&self.workdir.join(path))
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

    pub(crate) fn open_file(&self, path: &str) -> Option<BufReader<Extent>> {
        self.open(path).ok().map(BufReader::new)
    }

    pub(crate) fn has(&self, path: impl AsRef<Path>) -> bool {
        self.real_path(path).is_ok()
    }

    pub(crate) fn is_file(&self, path: impl AsRef<Path>) -> bool {
        self.look_at(path).is_ok_and(|it| matches!(it.state, FileState::File { .. }))
    }

    pub(crate) fn is_folder(&self, path: impl AsRef<Path>) -> bool {
        self.look_at(path).is_ok_and(|it| matches!(it.state, FileState::Folder { .. }))
    }

    /// In the file system's order, which is the order in which `java` expands a wildcard.
    pub(crate) fn names_in(&self, folder: impl AsRef<Path>) -> Vec<String> {
        self.real_path(folder).map(|real| self.system.names_in(&real)).unwrap_or_default()
    }

    pub(crate) fn look_at(&self, path: impl AsRef<Path>) -> io::Result<FoundFile> {
        match self.system.entry(&self.real_path(path)?)? {
            Entry::Found(file) => Ok(file),
            Entry::Link(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
