//! A file that appears at its path only when it is whole.
//!
//! On Linux it has no name until then, so not even a process that is killed leaves anything behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::system::MAX_LINKS;

pub(super) struct PendingFile {
    pub file: File,
    pub target: PathBuf,
    /// `None` while it has no name.
    temporary: Option<TempPath>,
}

impl PendingFile {
    /// The new file gets the permissions of the one that it will replace.
    pub fn for_path(path: &Path) -> io::Result<Self> {
        let target = end_of_links(std::path::absolute(path)?)?;
        let (file, temporary) = match unnamed::create(folder_of(&target)) {
            Ok(file) => (file, None),
            Err(_) => {
                // Opened by hand to get the usual permissions rather than those of a private file.
                let named =
                    Builder::new().make_in(folder_of(&target), |it| File::create_new(it))?;
                let (file, temporary) = named.into_parts();
                (file, Some(temporary))
            }
        };
        if let Ok(existing) = fs::metadata(&target) {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, target, temporary })
    }

    pub fn commit(self) -> io::Result<()> {
        let link = |path: &Path| unnamed::link(&self.file, path);
        let temporary = match self.temporary {
            Some(temporary) => temporary,
            None if !self.target.exists() => return link(&self.target),
            // A link cannot replace a file, and a rename can.
            None => Builder::new().make_in(folder_of(&self.target), link)?.into_temp_path(),
        };
        Ok(temporary.persist(&self.target)?)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The file that a link leads to is written, even if it does not exist yet.
fn end_of_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("its links lead in a circle"))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    fn handle_of(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// Fails on a file system without such files, and where `link` would not find `/proc`.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from(0o666))?);
        fs::metadata(handle_of(&file)).map(|_| file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle_of(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
