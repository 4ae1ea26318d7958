use std::io;

use super::page::{BAD, GOOD};
use super::{Csv, List, Page, Report};
use crate::analysis::check::{Checked, Results};
use crate::report::prose::counted;

impl Report for Results {
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        for Checked { line, expected, outcome } in &self.expectations {
            if outcome.passed {
                page.line(format_args!("ok      {line}: {expected} (found: {})", outcome.found));
                continue;
            }
            page.styled(BAD, format_args!("FAILED  {line}"));
            page.indented(|page| {
                page.line(format_args!("expected: {expected}"));
                page.line(format_args!("found:    {}", outcome.found));
                page.line("why:");
                page.indented(|page| page.list(&outcome.why, |page, why| page.line(why)));
            });
        }
        page.gap();
        let all = counted(self.expectations.len(), "expectation");
        match self.expectations.iter().filter(|checked| !checked.outcome.passed).count() {
            0 => page.styled(GOOD, format_args!("Passed: {all} held under `{}`.", self.rule)),
            failed => page.styled(
                BAD,
                format_args!("Failed: {failed} of {all} did not hold under `{}`.", self.rule),
            ),
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.expectations.iter_mut().for_each(|checked| checked.outcome.why.truncate(rows));
    }
}

impl List for Results {
    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        csv.titles(&["line", "passed", "expected", "found", "why"])?;
        self.expectations.iter().try_for_each(|Checked { line, expected, outcome }| {
            csv.row(&[&line.0, &outcome.passed, expected, &outcome.found, &outcome.why.join(" | ")])
        })
    }
}
