//! Text for a terminal. Everything passes through here, and leaves without control characters.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::printable::Printable;

const PLAIN: Style = Style::new();
const HEADING: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();

/// A wider cell pushes its own row aside instead of every row.
const MAX_COLUMN_WIDTH: usize = 72;

#[derive(Clone, Copy)]
pub(crate) enum Column {
    Left(&'static str),
    Right(&'static str),
    /// Its cells are left out.
    Hidden,
}

impl Column {
    pub fn only_if(self, is_shown: bool) -> Self {
        if is_shown { self } else { Self::Hidden }
    }
}

/// Makes the cells of a row.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$($cell.to_string()),*] };
}
pub(crate) use row;

pub(crate) struct Page {
    text: String,
    limit: usize,
    indent: usize,
    has_styles: bool,
}

impl Page {
    /// Lists are cut after `limit` rows.
    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), limit, indent: 0, has_styles: true }
    }

    /// With whole lists, and no colours.
    pub fn plain() -> Self {
        Self { has_styles: false, ..Self::new(usize::MAX) }
    }

    /// With ANSI styles, for the output stream to keep or strip.
    pub fn into_text(self) -> String {
        self.text
    }

    pub(crate) fn styled(&mut self, style: Style, line: impl Display) {
        let (line, style) = (line.to_string(), if self.has_styles { style } else { PLAIN });
        let _ = writeln!(
            self.text,
            "{:1$}{style}{2}{style:#}",
            "",
            self.indent,
            Printable(line.trim_end())
        );
    }

    pub(crate) fn line(&mut self, line: impl Display) {
        self.styled(PLAIN, line);
    }

    pub(crate) fn note(&mut self, line: impl Display) {
        self.styled(QUIET, line);
    }

    pub(crate) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(crate) fn heading(&mut self, line: impl Display) {
        self.gap();
        self.styled(HEADING, line);
    }

    pub(crate) fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 2;
        write(self);
        self.indent -= 2;
    }

    /// Writes the first items, then says how many are left.
    pub(crate) fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        items.iter().take(self.limit).for_each(|item| write(self, item));
        self.rest(items.len());
    }

    /// How many rows a list may have.
    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    /// Whether everything was asked for.
    pub(crate) fn shows_all(&self) -> bool {
        self.limit == usize::MAX
    }

    fn rest(&mut self, total: usize) {
        if total > self.limit {
            self.note(format_args!("... {} more (--all shows them)", total - self.limit));
        }
    }

    /// A table of the first items. Nothing at all, if there are none.
    pub(crate) fn table<T, const N: usize>(
        &mut self,
        columns: [Column; N],
        items: &[T],
        mut cells: impl FnMut(&T) -> [String; N],
    ) {
        self.table_of_groups(columns, items, |item| [cells(item)]);
    }

    /// As `table`, where an item takes several rows.
    pub(crate) fn table_of_groups<T, Rows, const N: usize>(
        &mut self,
        columns: [Column; N],
        items: &[T],
        rows: impl FnMut(&T) -> Rows,
    ) where
        Rows: IntoIterator<Item = [String; N]>,
    {
        self.whole_table(columns, items.iter().take(self.limit).flat_map(rows));
        self.rest(items.len());
    }

    /// A table that is never cut. If no column has a title, it has no line of titles.
    pub(crate) fn whole_table<const N: usize>(
        &mut self,
        columns: [Column; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<_> =
            rows.into_iter().map(|row| row.map(|cell| Printable(&cell).to_string())).collect();
        if rows.is_empty() {
            return;
        }
        let titles = columns.map(|column| match column {
            Column::Left(title) | Column::Right(title) => title.to_owned(),
            Column::Hidden => String::new(),
        });
        let widths: [usize; N] = std::array::from_fn(|column| {
            let widths = rows.iter().chain([&titles]).map(|row| row[column].width());
            widths.filter(|&width| width <= MAX_COLUMN_WIDTH).max().unwrap_or(0)
        });
        let align = |row: &[String; N]| {
            let mut line = String::new();
            for ((cell, column), width) in row.iter().zip(columns).zip(widths) {
                let padding = width.saturating_sub(cell.width());
                let _ = match column {
                    Column::Left(_) => write!(line, "{cell}{:padding$}  ", ""),
                    Column::Right(_) => write!(line, "{:padding$}{cell}  ", ""),
                    Column::Hidden => Ok(()),
                };
            }
            line
        };
        if titles.iter().any(|title| !title.is_empty()) {
            self.note(align(&titles));
        }
        rows.iter().for_each(|row| self.line(align(row)));
    }
}

/// A value, or a dash.
pub(crate) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

pub(crate) fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
