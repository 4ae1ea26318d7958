//! Where and in which format a result goes.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::AutoStream;

use super::args::{Format, Rows};
use crate::error::{Error, ErrorKind, Result};
use crate::read::Source;
use crate::report::json;
use crate::report::{Csv, List, Page, Report};

const DEFAULT_ROWS: usize = 20;
const BUFFER_BYTES: usize = 1 << 16;

type Out<'a> = BufWriter<&'a mut dyn Write>;

pub(super) fn print<R: Report>(mut report: R, format: Format, rows: Rows) -> Result<()> {
    match format {
        Format::Text => {
            let mut page =
                Page::new(if rows.all { usize::MAX } else { rows.limit.unwrap_or(DEFAULT_ROWS) });
            report.text(&mut page);
            finish(AutoStream::auto(io::stdout().lock()).write_all(page.into_text().as_bytes()))
        }
        Format::Json => {
            rows.limit.into_iter().for_each(|limit| report.truncate(limit));
            to_stdout(|out| json::write(out, &report, R::JSON_DEPTH))
        }
        Format::Csv => Err(not_a_list()),
    }
}

pub(super) fn print_list(mut list: impl List, format: Format, rows: Rows) -> Result<()> {
    if format != Format::Csv {
        return print(list, format, rows);
    }
    rows.limit.into_iter().for_each(|limit| list.truncate(limit));
    to_stdout(|out| {
        let mut csv = Csv::new(out);
        list.csv(&mut csv)?;
        csv.finish()
    })
}

pub(super) fn not_a_list() -> Error {
    Error::invalid("this command prints no list, so it has no CSV. Use --format text or json")
}

pub(super) fn to_stdout(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    finish(buffered(&mut io::stdout().lock(), write))
}

fn buffered(
    sink: &mut dyn Write,
    write: impl FnOnce(&mut Out<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    write(&mut out)?;
    out.flush()
}

/// A reader that has seen enough is no error, and does not change a check's exit code.
fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Where a command that makes a file puts it.
pub(super) struct Destination<'a>(Option<&'a Path>);

impl<'a> Destination<'a> {
    /// Refuses to name any input, under whatever link or spelling.
    pub fn new(
        path: Option<&'a Path>,
        cache: &Source,
        other_inputs: &[Option<&Path>],
    ) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        // Opening anything but a plain file to compare it could block.
        let Some(existing) = path.filter(|path| path.is_file()) else {
            return Ok(Self(path));
        };
        let handle =
            |path: &Path| path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten();
        let cache = match cache {
            Source::File(path) => handle(path),
            Source::StandardInput => same_file::Handle::stdin().ok(),
        };
        let mut inputs = other_inputs.iter().flatten().filter_map(|path| handle(path)).chain(cache);
        if handle(existing).is_some_and(|output| inputs.any(|input| input == output)) {
            return Err(Error::invalid(
                "this is an input of the command. Choose another file for -o",
            )
            .at(existing.display()));
        }
        Ok(Self(path))
    }

    pub fn write(&self, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
        let Some(path) = self.0 else {
            return to_stdout(write);
        };
        replace(path, write).map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot be written: {}", error.kind()))
                .at(path.display())
        })
    }
}

/// Writes beside the file and renames, so that a failure leaves the old one or none.
fn replace(path: &Path, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return buffered(&mut fs::OpenOptions::new().write(true).open(path)?, write);
    }
    // Through a symbolic link, replace its target.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Opened by hand to get the usual permissions rather than those of a private file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    buffered(file.as_file_mut(), write)?;
    file.persist(&path)?;
    Ok(())
}
