//! The files on a class path: as training recorded them, and as they are now.

use std::collections::BTreeMap;

use serde::Serialize;

use super::file::ClassPaths;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum FileState {
    /// `modified` is in seconds since 1970, and `None` where the JVM does not compare it.
    File {
        size: u64,
        modified: Option<i64>,
        /// Tenths of a microsecond past that second. Only a JVM on Windows compares them.
        #[serde(skip)]
        ticks: Option<u32>,
    },
    /// The JVM requires a recorded one to be empty.
    Folder {
        #[serde(skip)]
        is_empty: bool,
    },
    Missing,
}

impl FileState {
    /// Whether a JVM that recorded this takes `now` for the same.
    pub fn admits(self, now: Self) -> bool {
        match (self, now) {
            (
                Self::File { size, modified, ticks },
                Self::File { size: size_now, modified: modified_now, ticks: ticks_now },
            ) => {
                let has_its_time =
                    modified == modified_now && (ticks.is_none() || ticks == ticks_now);
                size == size_now && (modified.is_none() || has_its_time)
            }
            _ => self == now,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Location {
    pub path: String,
    #[serde(flatten)]
    pub state: FileState,
    /// A jar's `Class-Path` named it.
    #[serde(rename = "from_manifest")]
    pub is_from_manifest: bool,
    /// Its manifest names a main class, so `-jar` can start it.
    #[serde(skip)]
    pub is_runnable: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Locations {
    /// The size of the JDK's `lib/modules`.
    pub runtime_image_size: u64,
    pub boot_class_path: Vec<Location>,
    pub class_path: Vec<Location>,
    pub module_path: Vec<Location>,
    /// The length of the folder that the boot and class path entries share.
    #[serde(skip)]
    pub prefix_length: usize,
    /// The header says that no class came from the class path, so the JVM does not check it.
    #[serde(skip)]
    pub is_class_path_unused: bool,
}

impl Locations {
    pub fn all(&self) -> impl Iterator<Item = &Location> {
        self.boot_class_path.iter().chain(&self.class_path).chain(&self.module_path)
    }

    pub fn paths(&self) -> ClassPaths {
        let lists = [&self.boot_class_path, &self.class_path, &self.module_path];
        ClassPaths::new(lists.map(|list| list.iter().map(|it| it.path.clone()).collect()))
    }

    /// Where the JVM looks for an entry when all of them have moved to the folder `prefix`.
    pub fn moved(&self, location: &Location, prefix: &str) -> String {
        match location.path.get(self.prefix_length..) {
            Some(rest) if self.prefix_length > 0 => [prefix, rest].concat(),
            _ => location.path.clone(),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct FoundFile {
    pub state: FileState,
    /// Every path to one file has the same identity.
    pub identity: String,
}

/// What is at each path that a comparison can ask for.
#[derive(Debug, Clone, Default)]
pub(crate) struct Files(pub(crate) BTreeMap<String, FoundFile>);

impl Files {
    pub(crate) fn state(&self, path: &str) -> FileState {
        self.0.get(path).map_or(FileState::Missing, |file| file.state)
    }

    /// The JVM passes over a file of no bytes as it does over a missing one.
    pub(crate) fn has(&self, path: &str) -> bool {
        !matches!(self.state(path), FileState::Missing | FileState::File { size: 0, .. })
    }

    pub(crate) fn are_same(&self, one: &str, other: &str) -> bool {
        let identity = |path| self.0.get(path).map(|file| &file.identity);
        one == other || identity(one).is_some_and(|one| Some(one) == identity(other))
    }
}
