//! CSV whose cells stay text in a spreadsheet and in a terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use super::printable::Printable;

pub(crate) struct Csv<'w> {
    writer: csv::Writer<&'w mut dyn Write>,
    cell: String,
}

impl<'w> Csv<'w> {
    pub(super) fn new(out: &'w mut dyn Write, titles: &[&str]) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(titles).map_err(into_io)?;
        Ok(Self { writer, cell: String::new() })
    }

    pub(crate) fn row(&mut self, cells: &[&dyn Display]) -> io::Result<()> {
        for cell in cells {
            let text = cell.to_string();
            self.cell.clear();
            if text.trim_start().starts_with(['=', '+', '-', '@']) {
                self.cell.push('\'');
            }
            let _ = write!(self.cell, "{}", Printable(&text));
            self.writer.write_field(&self.cell).map_err(into_io)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(into_io)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still recognised.
fn into_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// A value, or an empty cell.
pub(crate) fn or_empty(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
