//! What a launch can ask of the place where it happens.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::{env, io};

use crate::cache::FoundFile;
use crate::files::Extent;

/// The most links in one path, as on Linux.
pub(crate) const MAX_LINKS: usize = 40;

pub(crate) type Variables = BTreeMap<String, String>;

/// What is at a path.
pub(crate) enum Entry {
    Found(FoundFile),
    Link(PathBuf),
}

/// Where a system's files are on this machine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place<'a> {
    /// At their own paths, so a launch can be started too.
    Here,
    Below(&'a Path),
    /// Nowhere. The order in which a folder lists its files is then not settled yet.
    Packed,
}

/// Only this machine can be Windows. An image or a root is Linux, whatever system reads it.
impl Place<'_> {
    pub fn is_windows(self) -> bool {
        cfg!(windows) && self == Self::Here
    }

    /// A name in the form in which names are compared. Windows takes them in any case.
    pub fn key_of(self, name: &str) -> String {
        if self.is_windows() { name.to_ascii_uppercase() } else { name.into() }
    }

    /// The folders that the variable `PATH` lists.
    pub fn folders_of(self, list: &str) -> Vec<PathBuf> {
        match self.is_windows() {
            true => env::split_paths(list).collect(),
            false => list.split(':').map(PathBuf::from).collect(),
        }
    }

    /// With this system's separator, whichever one `Path::join` has put in.
    pub fn text_of(self, path: &Path) -> String {
        let text = path.display().to_string();
        if self.is_windows() { text } else { text.replace(MAIN_SEPARATOR, "/") }
    }
}

/// Files and environment variables. Each path is absolute, and except for that of `real_path`,
/// has no link before its last name.
pub(crate) trait System: Debug + Send + Sync + RefUnwindSafe {
    fn entry(&self, path: &Path) -> io::Result<Entry>;

    /// Only a plain file opens, since anything else could block.
    fn open(&self, path: &Path) -> io::Result<Extent>;

    /// In the file system's order, which is the order in which `java` expands a wildcard.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    fn variables(&self) -> &Variables;

    fn place(&self) -> Place<'_>;

    /// Where to look for a program that `PATH` does not lead to.
    fn other_program_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// For an image: the wanted files of all its layers, also those that a later layer hides.
    fn files_of_layers(
        &self,
        _is_wanted: &dyn Fn(&Extent) -> bool,
    ) -> Option<Vec<(ShippedCache, Extent)>> {
        None
    }

    /// The user who runs the launch, if that user is known and may not read this file.
    fn user_without_access(&self, _path: &Path) -> Option<&str> {
        None
    }

    /// The user of an image, if the image has no account of that name.
    fn unknown_user(&self) -> Option<&str> {
        None
    }

    /// True where that is not known, as in a folder that an image was unpacked to.
    fn is_executable(&self, _path: &Path) -> bool {
        true
    }

    /// The absolute path without links. Neither `..` nor a link can lead out of the system.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let mut resolved = PathBuf::from("/");
        follow(self, &mut resolved, path, &mut 0).map(|()| self.place().text_of(&resolved).into())
    }
}

fn follow(
    system: &(impl System + ?Sized),
    resolved: &mut PathBuf,
    path: &Path,
    links: &mut usize,
) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::Prefix(_) | Component::RootDir => *resolved = "/".into(),
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => match system.entry(&resolved.join(name))? {
                Entry::Found(_) => resolved.push(name),
                Entry::Link(_) if *links == MAX_LINKS => {
                    return Err(io::ErrorKind::InvalidInput.into());
                }
                Entry::Link(target) => {
                    *links += 1;
                    follow(system, resolved, &target, links)?;
                }
            },
        }
    }
    Ok(())
}

/// A cache in an image or in an application's folder.
#[derive(Debug, Clone)]
pub(crate) struct ShippedCache {
    pub path: String,
    /// The number of its layer, from 1, if a later layer has replaced or deleted it.
    pub covered_layer: Option<u32>,
}
