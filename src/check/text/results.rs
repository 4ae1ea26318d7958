//! The results of `check`, as text, JSON and CSV.

use std::{fmt, io};

use serde::{Serialize, Serializer};

use super::sentences;
use crate::check::outcome::Outcome;
use crate::check::{Checked, Results};
use crate::files::Line;
use crate::output::{BAD, Columns, Csv, GOOD, Page, Printable, Report, counted};

const REASONS_SHOWN: usize = 6;

/// The results, in words.
#[derive(Serialize)]
pub(crate) struct Worded {
    passed: bool,
    rule: String,
    pub(super) expectations: Vec<Sentences>,
}

#[derive(Serialize)]
pub(super) struct Sentences {
    pub line: Line,
    pub expected: String,
    pub passed: bool,
    pub found: String,
    pub why: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// For an expectation against a baseline.
    #[serde(flatten)]
    loss: Option<LossCounts>,
}

#[derive(Serialize)]
struct LossCounts {
    guarded: usize,
    lost: usize,
    allowed: usize,
}

impl From<&Results<'_>> for Worded {
    fn from(results: &Results<'_>) -> Self {
        let expectations = results.expectations.iter().map(|checked| Sentences {
            line: checked.line,
            expected: sentences::expected(checked.expectation),
            passed: checked.passed(),
            found: sentences::found(&checked.outcome),
            why: sentences::why(&checked.outcome),
            note: sentences::note(checked.expectation, &checked.outcome),
            loss: match &checked.outcome {
                Outcome::Lost(loss) => Some(LossCounts {
                    guarded: loss.guarded,
                    lost: loss.lost.len(),
                    allowed: loss.allowed,
                }),
                _ => None,
            },
        });
        Self {
            passed: results.passed(),
            rule: results.rule.name().to_owned(),
            expectations: expectations.collect(),
        }
    }
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Worded::from(self).serialize(serializer)
    }
}

impl Report for Results<'_> {
    const COLUMNS: Columns = Worded::COLUMNS;
    const JSON_DEPTH: usize = Worded::JSON_DEPTH;

    fn text(&self, page: &mut Page) {
        Worded::from(self).text(page)
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        Worded::from(self).csv(csv)
    }
}

impl fmt::Display for Checked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (expected, found) =
            (sentences::expected(self.expectation), sentences::found(&self.outcome));
        write!(f, "{} (found: {found})", Printable(&expected))
    }
}

impl Report for Worded {
    const COLUMNS: Columns = &["line", "passed", "expected", "found", "why"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        for Sentences { line, expected, passed, found, why, note, .. } in &self.expectations {
            if *passed {
                page.line(format_args!("ok      {line}: {expected} (found: {found})"));
                note.iter().for_each(|note| page.note(format_args!("        {note}")));
                continue;
            }
            page.styled(BAD, format_args!("FAILED  {line}"));
            page.indented(|page| {
                page.line(format_args!("expected: {expected}"));
                page.line(format_args!("found:    {found}"));
                page.line("why:");
                page.with_few_rows(REASONS_SHOWN, |page| {
                    page.indented(|page| page.list(why, |page, why| page.line(why)))
                });
                note.iter().for_each(|note| page.note(note));
            });
        }
        page.gap();
        let all = counted(self.expectations.len(), "expectation");
        match self.expectations.iter().filter(|checked| !checked.passed).count() {
            0 => page.styled(GOOD, format_args!("Passed: {all} held under `{}`.", self.rule)),
            failed => page.styled(
                BAD,
                format_args!("Failed: {failed} of {all} did not hold under `{}`.", self.rule),
            ),
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.expectations.iter_mut().for_each(|checked| checked.why.truncate(rows));
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.expectations.iter().try_for_each(
            |Sentences { line, expected, passed, found, why, .. }| {
                csv.row(&[&line.0, passed, expected, found, &why.join(" | ")])
            },
        )
    }
}
