//! The list of findings.

mod description;
mod proof;

use std::io;

use serde::{Serialize, Serializer};

pub(crate) use self::description::{NO_MEASURED_COST, describe};
use super::Findings;
use super::finding::{Evidence, Finding};
use super::found::Site;
use super::kind::Kind;
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, counted, or_empty, row};
use crate::training::Method;

/// The kind, with what a reader must know before trusting it.
pub(crate) fn label(kind: Kind) -> String {
    if kind.is_estimate() { format!("{kind} (an estimate)") } else { kind.to_string() }
}

impl Finding<'_> {
    pub(crate) fn place(&self) -> Option<String> {
        self.site.map(|site| format!("{site}, calling {}", site.callee.short()))
    }
}

impl Report for Findings<'_> {
    const COLUMNS: Columns = &[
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
    ];

    fn text(&self, page: &mut Page) {
        page.heading(format_args!(
            "{}, in this order: {}the application, then the JDK",
            counted(self.findings.len(), "finding"),
            if self.own.is_some() { "own code, then the rest of " } else { "" }
        ));
        self.own.iter().for_each(|own| page.note(own));
        page.whole_table(
            [Right(""), Left("")],
            self.counts.iter().map(|(&kind, count)| row![count, label(kind)]),
        );
        page.note(NO_MEASURED_COST);
        page.list(&self.findings, |page, finding| {
            page.heading(format_args!("{}: {}", label(finding.kind()), finding.method.name));
            let site = finding.place().map(|place| row!["Site", place]);
            let rows = [
                row!["Evidence", finding],
                row!["Cost", describe(finding.kind()).cost],
                row!["Try", describe(finding.kind()).advice],
            ];
            page.indented(|page| {
                page.whole_table([Left(""), Left("")], site.into_iter().chain(rows))
            });
        });
    }

    fn truncate(&mut self, rows: usize) {
        self.findings.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.findings.iter().try_for_each(|it| {
            csv.row(&[
                &it.kind(),
                &it.method.name,
                &it.method.profiled_count(),
                &or_empty(it.site.map(|site| site.bci)),
                &or_empty(it.site.and_then(|site| site.line)),
                &or_empty(it.site.map(|site| site.callee)),
                &it.kind().is_estimate(),
                it,
                &describe(it.kind()).cost,
                &describe(it.kind()).advice,
            ])
        })
    }
}

impl Serialize for Finding<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            kind: Kind,
            #[serde(flatten)]
            method: &'a Method,
            estimate: bool,
            site: Option<Site<'a>>,
            evidence: &'a Evidence<'a>,
            proof: String,
            cost: &'static str,
            advice: &'static str,
        }
        let kind = self.kind();
        let json = Json {
            kind,
            method: self.method,
            estimate: kind.is_estimate(),
            site: self.site,
            evidence: &self.evidence,
            proof: self.to_string(),
            cost: describe(kind).cost,
            advice: describe(kind).advice,
        };
        json.serialize(serializer)
    }
}
