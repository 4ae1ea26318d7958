//! The files of this machine: all of them, or those below a folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, fs, io};

use super::interface::{Entry, Place, System, Variables};
use crate::cache::{FileState, FoundFile};
use crate::files::{Extent, opened};

/// Where images keep `java`. The `PATH` of an unpacked one is not in its files.
const USUAL_FOLDERS: [&str; 3] = ["/opt/java/openjdk/bin", "/usr/local/bin", "/usr/bin"];

/// This machine. By default it has no variables.
#[derive(Debug, Default)]
pub(crate) struct Disk(Variables);

impl Disk {
    pub fn with_variables_of_this_process() -> Self {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        Self(
            env::vars_os()
                .map(|(name, value)| (Place::Here.key_of(&text(name)), text(value)))
                .collect(),
        )
    }
}

impl System for Disk {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let metadata = fs::symlink_metadata(path)?;
        if metadata.is_symlink() {
            return fs::read_link(path).map(Entry::Link);
        }
        let state = if metadata.is_dir() {
            // A folder that may be entered and not listed is not known to be empty.
            let is_empty = fs::read_dir(path).is_ok_and(|mut names| names.next().is_none());
            FileState::Folder { is_empty }
        } else {
            let since_1970 = metadata.modified()?.duration_since(UNIX_EPOCH);
            let ticks = since_1970.as_ref().ok().map(|after| after.subsec_nanos() / 100);
            let modified = since_1970.map_or_else(
                |before| -before.duration().as_secs().cast_signed(),
                |after| after.as_secs().cast_signed(),
            );
            FileState::File { size: metadata.len(), modified: Some(modified), ticks }
        };
        Ok(Entry::Found(FoundFile { state, identity: identity(path, &metadata)? }))
    }

    fn open(&self, path: &Path) -> io::Result<Extent> {
        if !fs::metadata(path)?.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        opened::note(path);
        Extent::of_file(fs::File::open(path)?)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    fn variables(&self) -> &Variables {
        &self.0
    }

    fn place(&self) -> Place<'_> {
        Place::Here
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &Path) -> bool {
        use std::os::unix::fs::PermissionsExt;
        fs::metadata(path).is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // The standard library's form starts with `\\?\` on Windows, which nobody types.
        dunce::canonicalize(path)
    }
}

#[cfg(unix)]
fn identity(_: &Path, metadata: &fs::Metadata) -> io::Result<String> {
    use std::os::unix::fs::MetadataExt;
    Ok(format!("{}:{}", metadata.dev(), metadata.ino()))
}

#[cfg(windows)]
fn identity(path: &Path, _: &fs::Metadata) -> io::Result<String> {
    let file = winapi_util::file::information(winapi_util::Handle::from_path_any(path)?)?;
    Ok(format!("{}:{}", file.volume_serial_number(), file.file_index()))
}

#[cfg(not(any(unix, windows)))]
fn identity(path: &Path, _: &fs::Metadata) -> io::Result<String> {
    Ok(path.display().to_string())
}

/// A folder that stands for `/`: an unpacked image, or the root of a process.
#[derive(Debug)]
pub(crate) struct Root {
    folder: PathBuf,
    disk: Disk,
    other_program_folders: Vec<PathBuf>,
}

impl Root {
    pub fn new(folder: PathBuf, variables: Variables) -> Self {
        Self { folder, disk: Disk(variables), other_program_folders: Vec::new() }
    }

    /// For a folder whose own variables are not known. `outer` only helps to find `java` in it.
    pub fn inside(outer: &dyn System, folder: PathBuf) -> Self {
        let of_outer = outer.variables().get("PATH").into_iter().flat_map(env::split_paths);
        let other_program_folders = (of_outer.chain(outer.other_program_folders()))
            .chain(USUAL_FOLDERS.map(PathBuf::from))
            .collect();
        Self { other_program_folders, ..Self::new(folder, Variables::new()) }
    }

    /// The `.` makes the root itself resolve where it is a link, as that of a process is.
    fn on_disk(&self, path: &Path) -> PathBuf {
        self.folder.join(".").join(path.strip_prefix("/").unwrap_or(path))
    }
}

impl System for Root {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.disk.entry(&self.on_disk(path))
    }

    fn open(&self, path: &Path) -> io::Result<Extent> {
        self.disk.open(&self.on_disk(path))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.disk.names_in(&self.on_disk(folder))
    }

    fn variables(&self) -> &Variables {
        self.disk.variables()
    }

    fn place(&self) -> Place<'_> {
        Place::Below(&self.folder)
    }

    fn other_program_folders(&self) -> Vec<PathBuf> {
        self.other_program_folders.clone()
    }
}
