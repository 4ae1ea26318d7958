//! The files that a command writes. Each is whole or absent, and none replaces what the command read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use super::output::{Out, Status, buffered, to_stdout};
use super::pending::PendingFile;
use crate::error::{Error, ErrorKind, Result};
use crate::files::opened;

/// Endings that promise a packing which is not written.
const OTHER_PACKINGS: [&str; 5] = ["zst", "xz", "bz2", "zip", "lz4"];

/// Where a command that makes a file puts it. `None` is standard output.
pub(super) struct Destination<'a>(Option<&'a Path>);

impl<'a> Destination<'a> {
    pub fn new(path: Option<&'a Path>) -> Result<Self> {
        if let Some(path) = path.filter(|path| OTHER_PACKINGS.iter().any(|it| ends_in(path, it))) {
            let message =
                "only gzip can be written. End the name with .gz, or leave the file plain";
            return Err(Error::invalid(message).at(path.display()));
        }
        Ok(Self(path.filter(|path| *path != Path::new("-"))))
    }

    /// Call it after all reading, since only then is it known which files were read.
    pub fn write(&self, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<Status> {
        let Some(path) = self.0 else { return to_stdout(write).map(|()| Status::Done) };
        require_unread(path)?;
        // `-o /dev/stdout >>file` names the file that the shell opened, and must not replace it.
        if plain_file(path).is_some_and(|file| Handle::stdout().is_ok_and(|it| it == file)) {
            return to_stdout(write).map(|()| Status::Done);
        }
        // A device, a pipe or a descriptor that the shell opened is written to, never replaced.
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it));
        let written = if is_descriptor || path.exists() && !path.is_file() {
            let file = fs::OpenOptions::new().append(true).open(path);
            file.and_then(|mut file| buffered(&mut file, write))
        } else {
            prepare(path, write).and_then(PendingFile::commit)
        };
        written.map(|()| Status::Done).map_err(|error| unwritable(path, error))
    }

    /// For a command that prints a result too, and that takes too long to fail only at its end.
    pub fn require_writable_file(&self) -> Result<()> {
        let path = self
            .0
            .ok_or_else(|| Error::invalid("standard output has the result, so -o needs a file"))?;
        require_unread(path)?;
        if path.exists() && !path.is_dir() {
            return Ok(());
        }
        let file = if path.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            PendingFile::for_path(path)
        };
        file.map(drop).map_err(|error| unwritable(path, error))
    }

    pub fn write_text(&self, text: &str) -> Result<Status> {
        self.write(|out| out.write_all(text.as_bytes()))
    }
}

/// For a file that the command keeps up to date, and so may have read.
pub(super) fn replace_file(path: &Path, text: &str) -> Result<()> {
    let file = prepare(path, |out| out.write_all(text.as_bytes()));
    file.and_then(PendingFile::commit).map_err(|error| unwritable(path, error))
}

/// Writes all of these new files, or none.
pub(super) fn write_new_files(files: &[(PathBuf, String)]) -> Result<()> {
    let mut pending = Vec::new();
    for (path, text) in files {
        let file = prepare(path, |out| out.write_all(text.as_bytes()));
        pending.push((path, file.map_err(|error| unwritable(path, error))?));
    }
    let mut written = Vec::new();
    for (path, file) in pending {
        let target = file.target.clone();
        if let Err(error) = file.commit() {
            written.iter().for_each(|path| _ = fs::remove_file(path));
            return Err(unwritable(path, error));
        }
        written.push(target);
    }
    Ok(())
}

fn prepare(
    path: &Path,
    write: impl FnOnce(&mut Out<'_>) -> io::Result<()>,
) -> io::Result<PendingFile> {
    let mut pending = PendingFile::for_path(path)?;
    if ends_in(path, "gz") {
        let mut packer = GzEncoder::new(&mut pending.file, Compression::default());
        buffered(&mut packer, write)?;
        packer.finish()?;
    } else {
        buffered(&mut pending.file, write)?;
    }
    Ok(pending)
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

fn require_unread(path: &Path) -> Result<()> {
    let message = "this is an input of the command. Choose another file for -o";
    if was_read(path) { Err(Error::invalid(message).at(path.display())) } else { Ok(()) }
}

/// Under whatever link or spelling. A file in a folder that was read, such as an image, is a part of that input.
fn was_read(path: &Path) -> bool {
    let Some((file, real)) = plain_file(path).zip(dunce::canonicalize(path).ok()) else {
        return false;
    };
    let is_input = |input: &PathBuf| match input.is_dir() {
        true => dunce::canonicalize(input).is_ok_and(|folder| real.starts_with(folder)),
        false => plain_file(input).is_some_and(|input| input == file),
    };
    Handle::stdin().is_ok_and(|stdin| stdin == file) || opened::list().iter().any(is_input)
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let cause = match folder {
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ if error.raw_os_error().is_none() => error.to_string(),
        _ => error.kind().to_string(),
    };
    Error::worded(ErrorKind::Io, format!("cannot be written: {cause}"))
        .caused_by(error)
        .at(path.display())
}

/// Opening anything but a plain file to compare it could block.
fn plain_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_halfway_leaves_the_old_file_or_none() {
        let folder = tempfile::tempdir().unwrap();
        let (existing, new) = (folder.path().join("existing"), folder.path().join("new"));
        fs::write(&existing, "earlier").unwrap();
        for path in [&existing, &new] {
            let written = Destination::new(Some(path)).unwrap().write(|out| {
                out.write_all(b"the first half")?;
                out.flush()?;
                Err(io::ErrorKind::StorageFull.into())
            });
            assert!(written.is_err());
        }
        assert_eq!(fs::read_to_string(&existing).unwrap(), "earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
