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
use crate::production::text::WHERE_THE_OPTION_IS;
use crate::training::Method;

/// How many findings of each kind a short answer has.
const FINDINGS_SHOWN: usize = 3;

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

    pub(crate) fn kinds_to_act_on_first(&self) -> Vec<Kind> {
        let mut kinds = Vec::from_iter(self.counts.keys().copied());
        kinds.sort_by_cached_key(|&kind| !self.of_kind(kind).any(|it| it.is_actionable));
        kinds
    }

    /// Why it is not known what C2 really decides, unless the log has shown it all.
    fn lack_of_log(&self) -> Option<&'static str> {
        match self.log {
            LogOfDecisions::NotGiven => {
                Some("These come from the cache alone. A log of production confirms or clears them")
            }
            LogOfDecisions::WithoutThreads => Some(
                "This log does not name its threads, so it confirms or clears only some findings",
            ),
            LogOfDecisions::WithThreads => None,
        }
    }

    #[cfg(feature = "html")]
    pub(crate) fn advice_on_logs(&self) -> Option<String> {
        Some(format!(
            "{}. To get one, run production with {}",
            self.lack_of_log()?,
            crate::production::text::LOG_OPTION
        ))
    }

    fn counts_text(&self, page: &mut Page) {
        let if_log = |title| Right(title).only_if(self.log != LogOfDecisions::NotGiven);
        let columns =
            [Right("to act on"), Right("all"), if_log("confirmed"), if_log("cleared"), Left("")];
        let rows = self.counts.iter().filter(|(_, all)| **all > 0).map(|(&kind, all)| {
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
        self.own.iter().for_each(|own| own.note(page));

        let lists_all = self.is_narrowed || page.limit() == usize::MAX;
        let groups = self.kinds_to_act_on_first().into_iter().map(|kind| {
            (kind, Vec::from_iter(self.of_kind(kind).filter(|it| it.is_actionable || lists_all)))
        });
        let groups = Vec::from_iter(groups.filter(|(_, findings)| !findings.is_empty()));
        let rows = if self.is_narrowed { usize::MAX } else { FINDINGS_SHOWN };
        page.with_few_rows(rows, |page| {
            groups.iter().for_each(|(kind, findings)| kind_text(page, *kind, findings))
        });
        page.gap();
        if !lists_all && actionable < self.findings.len() {
            page.note("--kind, --only or --all lists the others.");
        }
        self.lack_of_log()
            .iter()
            .for_each(|lack| page.note(format_args!("{lack}. {WHERE_THE_OPTION_IS}")));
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
