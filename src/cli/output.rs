//! Prints a result on standard output, in the format that was asked for.

use std::io::{self, BufWriter, Write};

use anstream::AutoStream;
use clap::{Args, ValueEnum};

use crate::error::{Error, ErrorKind, Result};
use crate::output::{Page, Report, json};

const DEFAULT_ROWS: usize = 20;
const BUFFER_BYTES: usize = 1 << 16;

/// How a command ended, if it ran to its end.
pub(super) enum Status {
    Done,
    CheckFailed,
}

impl Status {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::CheckFailed } else { Self::Done }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Junit,
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct Rows {
    /// Show at most N rows of each list [default: 20 in text, and all in JSON and CSV]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Show every row of each list
    #[arg(long, conflicts_with = "limit")]
    pub all: bool,
}

pub(super) type Out<'a> = BufWriter<&'a mut dyn Write>;

pub(super) fn print<R: Report>(mut report: R, format: Format, rows: Rows) -> Result<()> {
    // Text says how many rows it left out, so the page cuts its lists itself.
    if let Some(limit) = rows.limit
        && format != Format::Text
    {
        report.truncate(limit);
    }
    match format {
        Format::Text => {
            let mut page =
                Page::new(if rows.all { usize::MAX } else { rows.limit.unwrap_or(DEFAULT_ROWS) });
            report.text(&mut page);
            finish(AutoStream::auto(io::stdout().lock()).write_all(page.into_text().as_bytes()))
        }
        Format::Json => to_stdout(|out| json::write(out, &report, R::JSON_DEPTH)),
        Format::Csv if !R::COLUMNS.is_empty() => to_stdout(|out| report.write_csv(out)),
        Format::Csv | Format::Junit => Err(not_offered(format)),
    }
}

pub(super) fn not_offered(format: Format) -> Error {
    Error::invalid(match format {
        Format::Junit => {
            "only the results of `check` and `test` can be JUnit. Use --format text or json"
        }
        _ => "this command prints no list, so it has no CSV. Use --format text or json",
    })
}

pub(super) fn to_stdout(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    finish(buffered(&mut io::stdout().lock(), write))
}

pub(super) fn text_to_stdout(text: &str) -> Result<Status> {
    to_stdout(|out| out.write_all(text.as_bytes())).map(|()| Status::Done)
}

pub(super) fn buffered(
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
        Err(error) if !is_closed_pipe(&error) => {
            Err(Error::worded(ErrorKind::Io, format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    /// Windows has several codes for it, and Rust does not know this one.
    const PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == io::ErrorKind::BrokenPipe
        || cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED)
}
