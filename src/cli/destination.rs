//! The file of `-o`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;

use super::output::{Out, Status, buffered, to_stdout};
use crate::error::{Error, ErrorKind, Result};
use crate::read::Source;

/// Where a command that makes a file puts it.
pub(super) struct Destination<'a>(Option<&'a Path>);

impl<'a> Destination<'a> {
    /// Refuses to name any input, under whatever link or spelling.
    pub fn new<'s>(
        path: Option<&'a Path>,
        inputs: impl IntoIterator<Item = &'s Source>,
    ) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        let Some((path, existing)) = path.and_then(|path| Some((path, plain_file(path)?))) else {
            return Ok(Self(path));
        };
        let mut inputs = inputs.into_iter().filter_map(|input| match input {
            Source::File(path) => plain_file(path),
            Source::StandardInput => Handle::stdin().ok(),
        });
        if inputs.any(|input| input == existing) {
            let message = "this is an input of the command. Choose another file for -o";
            return Err(Error::invalid(message).at(path.display()));
        }
        // `-o /dev/stdout >>file` names the file that the shell opened, and must not replace it.
        let is_stdout = Handle::stdout().is_ok_and(|stdout| stdout == existing);
        Ok(Self((!is_stdout).then_some(path)))
    }

    pub fn write(&self, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<Status> {
        match self.0 {
            None => to_stdout(write)?,
            Some(path) => replace(path, write).map_err(|error| unwritable(path, error))?,
        }
        Ok(Status::Done)
    }

    pub fn write_text(&self, text: &str) -> Result<Status> {
        self.write(|out| out.write_all(text.as_bytes()))
    }
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let cause = match folder {
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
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

/// Writes beside the file and renames, so that a failure leaves the old one or none.
fn replace(path: &Path, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> io::Result<()> {
    // A device, a pipe or a descriptor that the shell opened is written to, never replaced.
    let is_descriptor =
        ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it));
    if is_descriptor || path.exists() && !path.is_file() {
        return buffered(&mut fs::OpenOptions::new().append(true).open(path)?, write);
    }
    // Through a symbolic link, replace its target.
    let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Opened by hand to get the usual permissions rather than those of a private file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(existing) = fs::metadata(&path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    buffered(file.as_file_mut(), write)?;
    file.persist(&path)?;
    Ok(())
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
            let written = Destination::new(Some(path), []).unwrap().write(|out| {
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
