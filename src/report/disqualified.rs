use std::io;

use super::csv::Csv;
use super::listing::{METHOD_COLUMNS, method_csv, method_table};
use super::page::Column::{Left, Right};
use super::page::{Page, row};
use super::prose::counted;
use super::render::{Columns, Report};
use crate::analysis::precompiler::Disqualified;
use crate::model::{CURRENT_RULE, OLD_RULE};

impl Report for Disqualified<'_> {
    const COLUMNS: Columns = METHOD_COLUMNS;

    fn text(&self, page: &mut Page) {
        page.heading(format_args!(
            "{} that `{CURRENT_RULE}` takes and `{OLD_RULE}` drops",
            counted(self.total, "method")
        ));
        let cases = self.cases.iter().map(|case| {
            row![
                case.count,
                format!("tier {}", case.highest_top_level),
                format!("tier {}", case.highest_level),
                format!("{} code", case.loses),
                if case.is_reported { "<- the reported case (JDK-8368465)" } else { "" },
            ]
        });
        page.whole_table(
            [Right("methods"), Left("compiled at"), Left("inlined into"), Left("loses"), Left("")],
            cases,
        );
        if !self.methods.is_empty() {
            page.heading("Hottest first");
            method_table(page, &self.methods);
            page.note("For one of them in words: aotscope explain CACHE 'METHOD'");
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.methods.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        method_csv(csv, &self.methods)
    }
}
