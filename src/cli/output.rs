//! Prints a result on standard output, in the format that was asked for.

use std::env;
use std::io::{self, BufWriter, Write};

use anstream::AutoStream;
use clap::{Args, ValueEnum};

use crate::error::{Error, ErrorKind, Result};
use crate::output::{Length, Page, Report, json};

/// For a file, a pipe, and a terminal that does not tell its width.
const DEFAULT_WIDTH: usize = 80;
const MIN_WIDTH: usize = 40;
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
    /// Show every part of the answer, with at most N rows in each list
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Show every part of the answer, with every row. JSON and CSV do so by default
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
            let length =
                if rows.all { Length::ALL } else { rows.limit.map_or(Length::Short, Length::Rows) };
            let mut page = Page::new(length, width());
            report.text(&mut page);
            finish(AutoStream::auto(io::stdout().lock()).write_all(page.into_text().as_bytes()))
        }
        Format::Json => to_stdout(|out| json::write(out, &report, R::JSON_DEPTH)),
        Format::Csv if !R::COLUMNS.is_empty() => to_stdout(|out| report.write_csv(out)),
        Format::Csv | Format::Junit => Err(not_offered(format)),
    }
}

fn width() -> usize {
    let of_terminal = || Some(terminal_size::terminal_size_of(io::stdout())?.0.0.into());
    let given = env::var("COLUMNS").ok().and_then(|it| it.parse().ok());
    given.or_else(of_terminal).unwrap_or(DEFAULT_WIDTH).max(MIN_WIDTH)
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
