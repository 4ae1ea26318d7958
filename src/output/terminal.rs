//! Text for a terminal. Everything passes through here, and leaves without control characters.

use std::fmt::{Display, Write};
use std::mem;

use anstyle::{AnsiColor, Style};

use super::printable::Printable;

const PLAIN: Style = Style::new();
const HEADING: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();

/// How many rows a list has in a short answer, unless that answer has less room.
const DEFAULT_ROWS: usize = 20;
/// What a first screen tries, until it fits.
const FEWER_ROWS: [usize; 6] = [10, 6, 4, 3, 2, 1];

/// How much of an answer is printed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Length {
    /// Only the parts that answer the question.
    Short,
    /// Every part, with at most this many rows in each list.
    Rows(usize),
}

impl Length {
    pub const ALL: Self = Self::Rows(usize::MAX);
}

#[derive(Clone)]
pub(crate) struct Page {
    text: String,
    length: Length,
    limit: usize,
    /// Sentences are wrapped to this many columns.
    width: usize,
    indent: usize,
    has_styles: bool,
}

impl Page {
    pub fn new(length: Length, width: usize) -> Self {
        let limit = if let Length::Rows(rows) = length { rows } else { DEFAULT_ROWS };
        Self { text: String::new(), length, limit, width, indent: 0, has_styles: true }
    }

    /// With whole lists and whole lines, and no colours.
    pub fn plain() -> Self {
        Self { has_styles: false, ..Self::new(Length::ALL, usize::MAX) }
    }

    /// With ANSI styles, for the output stream to keep or strip.
    pub fn into_text(self) -> String {
        self.text
    }

    pub(crate) fn styled(&mut self, style: Style, line: impl Display) {
        let style = if self.has_styles { style } else { PLAIN };
        let line = Printable(line.to_string().trim_end()).to_string();
        for line in wrapped(&line, self.room(), "  ") {
            let _ = writeln!(self.text, "{:1$}{style}{line}{style:#}", "", self.indent);
        }
    }

    /// The columns that are left for a line.
    pub(super) fn room(&self) -> usize {
        self.width.saturating_sub(self.indent)
    }

    /// For lines that are copied or read by a program, such as a command or a file's text.
    pub(crate) fn unwrapped(&mut self, write: impl FnOnce(&mut Self)) {
        let width = mem::replace(&mut self.width, usize::MAX);
        write(self);
        self.width = width;
    }

    /// In a short answer, the lists that `write` makes get at most this many rows.
    pub(crate) fn with_few_rows(&mut self, rows: usize, write: impl FnOnce(&mut Self)) {
        let limit = self.limit;
        self.limit = if self.is_short() { rows.min(limit) } else { limit };
        write(self);
        self.limit = limit;
    }

    /// Writes a short answer with as many rows in each list as fit into these lines.
    pub(crate) fn first_screen(&mut self, most_lines: usize, write: impl Fn(&mut Self)) {
        let start = self.clone();
        for rows in FEWER_ROWS {
            *self = start.clone();
            self.with_few_rows(rows, &write);
            if self.text.lines().count() <= most_lines {
                return;
            }
        }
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
        self.count_the_rest(items.len());
    }

    /// How many rows a list may have.
    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    /// Whether neither `--all` nor `--limit` was given.
    pub(crate) fn is_short(&self) -> bool {
        self.length == Length::Short
    }

    pub(super) fn count_the_rest(&mut self, total: usize) {
        if total > self.limit {
            self.note(format_args!("... {} more (--all shows them)", total - self.limit));
        }
    }
}

/// Breaks only at spaces. A command that ends a sentence gets a line of its own, so that it can be copied.
pub(super) fn wrapped(text: &str, width: usize, indent: &str) -> Vec<String> {
    if text.len() <= width {
        return vec![text.into()];
    }
    let (sentence, command) =
        text.split_at(text.rfind(": aotscope ").map_or(text.len(), |at| at + 1));
    let indent = format!("{}{indent}", &text[..text.len() - text.trim_start().len()]);
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(sentence, options).into_iter().map(String::from);
    lines
        .chain((!command.is_empty()).then(|| format!("{indent}{}", command.trim_start())))
        .collect()
}

/// A value, or a dash.
pub(crate) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

pub(crate) fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
