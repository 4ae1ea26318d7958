//! Turns results into text, JSON, CSV and HTML. No analysis happens here.

pub(crate) mod check;
mod classes;
mod coverage;
mod csv;
mod diff;
pub(crate) mod directives;
mod disqualified;
mod doctor;
mod explain;
pub(crate) mod findings;
#[cfg(feature = "html")]
mod html;
mod info;
pub(crate) mod json;
pub(crate) mod layout;
mod listing;
mod no_match;
mod page;
mod profile;
pub(crate) mod prose;
pub(crate) mod remedy;
mod replay;
mod requirements;
mod rules;
mod select;
mod size;
mod snapshot;
mod sources;
mod summary;
mod verdict;
pub(crate) mod wording;

use std::io;

use serde::Serialize;

pub(crate) use self::csv::Csv;
pub(crate) use self::page::Page;
pub(crate) use self::rules::{RuleList, RuleText};

const NO_STORED_CODE: &str = "Stock JDKs 25 to 27 store no compiled methods: selection is what a Leyden or JEP 544 build would do.";

/// A result that a command prints. Its JSON is its serialization.
pub(crate) trait Report: Serialize {
    /// How many levels of its JSON are spread over lines.
    const JSON_DEPTH: usize = 2;

    fn text(&self, page: &mut Page);

    /// Keeps the first rows of each list, when JSON or CSV is asked to be cut.
    fn truncate(&mut self, _rows: usize) {}
}

/// A report that is one table at heart.
pub(crate) trait List: Report {
    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()>;
}
