//! Where a launch happens: its file system, its working folder and its environment.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, fs, io};

use crate::error::{BadLaunch, Error, Result};
use crate::model::{FileState, Files, FoundFile, Requirements, Start};
use crate::read::text;

/// As Linux allows.
const MAX_LINKS: usize = 40;
const MAX_OPTION_FILE_BYTES: u64 = 16 << 20;

/// Where a launch happens. By default: here, with no environment variables.
#[derive(Debug, Clone, Default)]
pub struct Site {
    root: Option<PathBuf>,
    workdir: PathBuf,
    variables: BTreeMap<String, String>,
    /// Those of this process, which a launch inside a root does not have.
    inherited: BTreeMap<String, String>,
}

impl Site {
    /// With the environment variables of this process.
    pub fn of_this_process() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let inherited = env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
        Self { inherited, ..Self::default() }
    }

    /// Resolves every path and link inside this folder, such as an unpacked container image.
    /// The launch then has only the variables that are set with [`with_variable`](Self::with_variable).
    #[must_use]
    pub fn with_root(self, root: impl Into<PathBuf>) -> Self {
        Self { root: Some(root.into()), ..self }
    }

    /// Where relative paths start. With a root, it is a path inside that.
    #[must_use]
    pub fn with_workdir(self, workdir: impl Into<PathBuf>) -> Self {
        Self { workdir: workdir.into(), ..self }
    }

    /// Sets an environment variable.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// Looks for the files that a cache recorded, for a diagnosis without a launch.
    ///
    /// With `cache_path`, a relative path that leads nowhere from the working folder is also tried from the cache's folder.
    ///
    /// # Errors
    ///
    /// If the root or the working folder does not exist, or a file cannot be looked at.
    pub fn recorded_files(&self, cache: &Requirements, cache_path: Option<&Path>) -> Result<Files> {
        let survey = |site: &Self| site.survey(cache.locations.all().map(|it| it.path.as_str()));
        self.require_folders()?;
        let mut files = survey(self)?;
        let folder = cache_path.map(|path| path.parent().unwrap_or(path));
        let folder = folder.and_then(|folder| {
            self.root.as_ref().map_or(Ok(folder), |root| folder.strip_prefix(root)).ok()
        });
        if let Some(folder) = folder {
            let mut beside = survey(&self.clone().with_workdir(folder))?;
            beside.0.append(&mut files.0);
            files = beside;
        }
        Ok(files)
    }

    pub(crate) fn has_root(&self) -> bool {
        self.root.is_some()
    }

    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables
            .get(name)
            .or(self.inherited.get(name).filter(|_| !self.has_root()))
            .map(String::as_str)
    }

    /// It only helps to find `java`, so even a root may use that of this process.
    pub(super) fn search_path(&self) -> Option<&str> {
        self.variables.get("PATH").or(self.inherited.get("PATH")).map(String::as_str)
    }

    pub(super) fn start(&self, arguments: Vec<String>) -> Start {
        let variables = self.inherited.clone().into_iter().chain(self.variables.clone()).collect();
        Start {
            arguments,
            variables,
            workdir: self.real_path(".").ok().filter(|_| !self.has_root()),
        }
    }

    /// Opening anything but a plain file could block.
    pub(super) fn open_file(&self, path: &str) -> Option<BufReader<fs::File>> {
        let path = self.on_host(path).ok().filter(|path| path.is_file())?;
        fs::File::open(path).ok().map(BufReader::new)
    }

    pub(super) fn is_folder(&self, path: &str) -> bool {
        self.on_host(path).is_ok_and(|path| path.is_dir())
    }

    pub(crate) fn require_folders(&self) -> Result<()> {
        let missing = |what: BadLaunch, path: &Path| Err(Error::new(what).at(path.display()));
        match &self.root {
            Some(root) if !root.is_dir() => missing(BadLaunch::NoRoot, root),
            _ if !self.on_host(".").is_ok_and(|path| path.is_dir()) => {
                missing(BadLaunch::NoWorkdir, &self.workdir)
            }
            _ => Ok(()),
        }
    }

    /// The absolute path without links, as the launch would see it.
    pub(super) fn real_path(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.workdir.join(path);
        let Some(root) = &self.root else { return fs::canonicalize(path) };
        let mut resolved = PathBuf::new();
        follow(root, &mut resolved, &path, &mut 0)?;
        Ok(Path::new("/").join(resolved))
    }

    pub(super) fn on_host(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let real = self.real_path(path)?;
        Ok(match &self.root {
            Some(root) => root.join(real.strip_prefix("/").unwrap_or(&real)),
            None => real,
        })
    }

    /// In the file system's order, which is the order in which `java` expands a wildcard.
    pub(super) fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.on_host(folder).and_then(fs::read_dir).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    /// The text of a file of options.
    pub(super) fn options_in(&self, path: &str) -> Result<String> {
        let read = || -> Result<String> {
            let file = text::open(&self.on_host(path).map_err(Error::unreadable)?)?;
            let bytes = text::read_limited(file, MAX_OPTION_FILE_BYTES)?;
            if encoding_rs::Encoding::for_bom(&bytes).is_some() || bytes.contains(&0) {
                return Err(BadLaunch::Encoding.into());
            }
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        read().map_err(|error| error.at(path))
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

    pub(super) fn look_at(&self, path: &str) -> io::Result<FoundFile> {
        let path = self.on_host(path)?;
        let metadata = fs::metadata(&path)?;
        let state = if metadata.is_dir() {
            FileState::Folder { is_empty: fs::read_dir(&path)?.next().is_none() }
        } else {
            let since_1970 = metadata.modified()?.duration_since(UNIX_EPOCH);
            let ticks = since_1970.as_ref().ok().map(|after| after.subsec_nanos() / 100);
            let modified = since_1970.map_or_else(
                |before| -before.duration().as_secs().cast_signed(),
                |after| after.as_secs().cast_signed(),
            );
            FileState::File { size: metadata.len(), modified: Some(modified), ticks }
        };
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            format!("{}:{}", metadata.dev(), metadata.ino())
        };
        #[cfg(not(unix))]
        let identity = path.display().to_string();
        Ok(FoundFile { state, identity })
    }
}

/// Walks `path` from `resolved`, a path below `root`. Neither `..` nor a link can leave the root.
fn follow(root: &Path, resolved: &mut PathBuf, path: &Path, links: &mut usize) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::Prefix(_) | Component::RootDir => resolved.clear(),
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                let on_host = root.join(&resolved).join(name);
                if !fs::symlink_metadata(&on_host)?.is_symlink() {
                    resolved.push(name);
                    continue;
                }
                *links += 1;
                if *links > MAX_LINKS {
                    return Err(io::ErrorKind::InvalidInput.into());
                }
                follow(root, resolved, &fs::read_link(on_host)?, links)?;
            }
        }
    }
    Ok(())
}
