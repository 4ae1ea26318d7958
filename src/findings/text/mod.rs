//! The list of findings.

mod description;
mod proof;

use std::io;

use serde::{Serialize, Serializer};

pub(crate) use self::description::describe;
use super::finding::{Evidence, Finding};
use super::found::Site;
use super::kind::Kind;
use super::{Findings, LogOfDecisions};
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, counted, or_empty, row};
use crate::production::text::LOG_OPTION;
use crate::training::Method;

/// The kind, with what a reader must know before trusting it.
pub(crate) fn label(kind: Kind) -> String {
    if kind.is_estimate() { format!("{kind} (an estimate)") } else { kind.to_string() }
}

impl Finding<'_> {
    pub(crate) fn place(&self) -> Option<String> {
        self.site.map(|site| format!("{site}, calling {}", site.callee.short()))
    }

    /// What a log of production says of it.
    pub(crate) fn in_production(&self) -> Option<&'static str> {
        self.confirmed.map(|is_confirmed| match is_confirmed {
            true => "Confirmed: C2 decided so in production.",
            false => "Cleared: C2 decided otherwise in production.",
        })
    }
}

impl<'t> Findings<'t> {
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Finding<'t>> {
        self.findings.iter().filter(move |it| it.kind() == kind)
    }

    /// How to learn what C2 really decides, unless the log has shown it all.
    pub(crate) fn advice_on_logs(&self) -> Option<String> {
        let lack = match self.log {
            LogOfDecisions::NotGiven => {
                "These come from the cache alone. A log of production confirms or clears them"
            }
            LogOfDecisions::WithoutThreads => {
                "This log does not name its threads, so it confirms or clears only some findings"
            }
            LogOfDecisions::WithThreads => return None,
        };
        Some(format!("{lack}. For --log, run production with {LOG_OPTION}"))
    }

    fn counts_text(&self, page: &mut Page) {
        let if_log = |title| Right(title).only_if(self.log != LogOfDecisions::NotGiven);
        let columns =
            [Right("to act on"), Right("all"), if_log("confirmed"), if_log("cleared"), Left("")];
        let rows = self.counts.iter().map(|(&kind, all)| {
            let by_log =
                |answer| self.of_kind(kind).filter(|it| it.confirmed == Some(answer)).count();
            row![
                self.of_kind(kind).filter(|it| it.is_actionable).count(),
                all,
                by_log(true),
                by_log(false),
                label(kind)
            ]
        });
        page.whole_table(columns, rows);
    }
}

fn kind_text(page: &mut Page, kind: Kind, findings: &[&Finding<'_>]) {
    let description = describe(kind);
    page.heading(format_args!("{}: {}", label(kind), description.summary));
    page.indented(|page| {
        page.whole_table(
            [Left(""), Left("")],
            [row!["Cost", description.cost], row!["Try", description.advice]],
        );
        page.gap();
        page.list(findings, |page, finding| {
            page.line(&finding.method.name);
            let site = finding.place().map(|place| row!["Site", place]);
            let log = finding.in_production().map(|answer| row!["Log", answer]);
            let rows = site.into_iter().chain([row!["Evidence", finding]]).chain(log);
            page.indented(|page| page.whole_table([Left(""), Left("")], rows));
        });
    });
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
        "actionable",
        "confirmed",
    ];

    fn text(&self, page: &mut Page) {
        let actionable = self.findings.iter().filter(|it| it.is_actionable).count();
        page.heading(format_args!(
            "{}, with {actionable} to act on",
            counted(self.findings.len(), "finding")
        ));
        self.counts_text(page);
        self.own.iter().for_each(|own| page.note(own));

        let lists_all = self.is_narrowed || page.shows_all();
        let groups = self.counts.keys().map(|&kind| {
            (kind, Vec::from_iter(self.of_kind(kind).filter(|it| it.is_actionable || lists_all)))
        });
        let mut groups = Vec::from_iter(groups.filter(|(_, findings)| !findings.is_empty()));
        groups.sort_by_key(|(_, findings)| !findings[0].is_actionable);
        groups.iter().for_each(|(kind, findings)| kind_text(page, *kind, findings));
        page.gap();
        if !lists_all && actionable < self.findings.len() {
            page.note("The others are cleared, have no known remedy, or need a change to code that is not yours. --kind, --only or --all lists them.");
        }
        self.advice_on_logs().iter().for_each(|advice| page.note(advice));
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
                &it.is_actionable,
                &or_empty(it.confirmed),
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
            actionable: bool,
            confirmed: Option<bool>,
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
            actionable: self.is_actionable,
            confirmed: self.confirmed,
            site: self.site,
            evidence: &self.evidence,
            proof: self.to_string(),
            cost: describe(kind).cost,
            advice: describe(kind).advice,
        };
        json.serialize(serializer)
    }
}
