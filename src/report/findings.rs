use std::io;

use super::csv::or_empty;
use super::page::Column::{Left, Right};
use super::page::row;
use super::{Csv, List, Page, Report};
use crate::analysis::findings::{Finding, Findings, Kind};
use crate::report::prose::counted;

/// The kind, with what a reader must know before trusting it.
pub(super) fn label(kind: Kind) -> String {
    if kind.is_estimate() { format!("{kind} (an estimate)") } else { kind.to_string() }
}

impl Finding<'_> {
    pub(super) fn place(&self) -> Option<String> {
        self.site.map(|site| format!("{site}, calling {}", site.callee.short()))
    }
}

impl Report for Findings<'_> {
    fn text(&self, page: &mut Page) {
        page.heading(format_args!("{}, hottest first", counted(self.findings.len(), "finding")));
        page.whole_table(
            [Right(""), Left("")],
            self.counts.iter().map(|(&kind, count)| row![count, label(kind)]),
        );
        page.list(&self.findings, |page, finding| {
            page.heading(format_args!("{}: {}", label(finding.kind), finding.method.name));
            let site = finding.place().map(|place| row!["Site", place]);
            let rows = [
                row!["Evidence", finding.proof],
                row!["Cost", finding.cost],
                row!["Try", finding.advice],
            ];
            page.indented(|page| {
                page.whole_table([Left(""), Left("")], site.into_iter().chain(rows))
            });
        });
    }

    fn truncate(&mut self, rows: usize) {
        self.findings.truncate(rows);
    }
}

impl List for Findings<'_> {
    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        csv.titles(&[
            "kind",
            "method",
            "profiled_count",
            "bci",
            "line",
            "callee",
            "estimate",
            "proof",
            "cost",
            "advice",
        ])?;
        self.findings.iter().try_for_each(|it| {
            csv.row(&[
                &it.kind,
                &it.method.name,
                &it.method.profiled_count(),
                &or_empty(it.site.map(|site| site.bci)),
                &or_empty(it.site.and_then(|site| site.line)),
                &or_empty(it.site.map(|site| site.callee)),
                &it.estimate,
                &it.proof,
                &it.cost,
                &it.advice,
            ])
        })
    }
}
