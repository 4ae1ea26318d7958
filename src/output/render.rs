//! What every result can be printed as.

use std::io::{self, Write};

use serde::Serialize;

use super::csv::Csv;
use super::json;
use super::terminal::Page;

pub(crate) type Columns = &'static [&'static str];

/// A result that a command prints. Its JSON is its serialization.
pub(crate) trait Report: Serialize {
    /// How many levels of its JSON are spread over lines.
    const JSON_DEPTH: usize = 2;
    /// The titles of its CSV. A report that is not one table has none.
    const COLUMNS: Columns = &[];

    fn text(&self, page: &mut Page);

    /// Keeps the first rows of each list, when JSON or CSV is asked to be cut.
    fn truncate(&mut self, _rows: usize) {}

    /// Writes the rows below `COLUMNS`.
    fn csv(&self, _: &mut Csv<'_>) -> io::Result<()> {
        Ok(())
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = Csv::new(out, Self::COLUMNS)?;
        self.csv(&mut csv)?;
        csv.finish()
    }
}

/// Prints the result of any command as that command does, with no list cut.
///
/// ```
/// use aotscope::{Cache, Render};
///
/// let info = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?.info(true)?;
/// assert!(info.to_text().contains("403 methods") && info.to_csv().is_none());
/// # Ok::<(), aotscope::Error>(())
/// ```
pub trait Render {
    /// The text, without colours.
    fn to_text(&self) -> String;

    /// The JSON, laid out in lines.
    fn to_json(&self) -> String;

    /// The CSV, if the result is one table.
    fn to_csv(&self) -> Option<String>;
}

impl<R: Report> Render for R {
    fn to_text(&self) -> String {
        let mut page = Page::plain();
        self.text(&mut page);
        page.into_text()
    }

    fn to_json(&self) -> String {
        json::to_string(self, R::JSON_DEPTH)
    }

    fn to_csv(&self) -> Option<String> {
        let mut csv = Vec::new();
        (!R::COLUMNS.is_empty()).then(|| self.write_csv(&mut csv))?.ok()?;
        String::from_utf8(csv).ok()
    }
}
