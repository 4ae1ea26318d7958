//! The answer of `doctor`.

mod assumptions;
mod deployment;
mod hazards;
mod sentences;
mod start;
mod worded;

use std::{fmt, io};

use serde::{Serialize, Serializer};

use self::worded::Worded;
use super::csv::Csv;
use super::page::{BAD, DOUBTFUL, GOOD, Page};
use super::render::{Columns, Report};
use super::requirements;
use crate::analysis::doctor::{Assumption, Diagnosis, Effect, Outcome, Problem};
use crate::model::{Confirmation, Printable, ShownLaunch};

impl Report for Diagnosis<'_> {
    const COLUMNS: Columns = &["kind", "effect", "message", "training", "launch", "fix"];
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        let (style, verdict) = match (self.outcome(), self.launch) {
            (Outcome::Used, _) if self.mapped().is_some() => {
                (GOOD, "Used: this process has the cache mapped.")
            }
            (Outcome::Rejected, _) if self.mapped() == Some(false) => {
                (BAD, "Rejected: this process has no cache mapped.")
            }
            (Outcome::Used, _) if self.is_in_doubt() => {
                (DOUBTFUL, "Used, unless an option that was not judged prevents it.")
            }
            (Outcome::Used, Some(_)) => (GOOD, "Used: this launch will use the cache."),
            (Outcome::Used, None) => (GOOD, "Used, by a launch that has what the cache needs."),
            (Outcome::Stale, _) => {
                (BAD, "Stale: the JVM will use the cache, although the class path has changed.")
            }
            (Outcome::Rejected, None) if self.is_damaged() => {
                (BAD, "Rejected: the file is damaged, and must not be used.")
            }
            (Outcome::Rejected, _) => (BAD, "Rejected: the JVM will not use the cache."),
        };
        page.styled(style, verdict);
        if let Some(launch) = self.launch {
            if self.assumptions.iter().any(|it| matches!(it, Assumption::CacheIsNamed)) {
                page.styled(DOUBTFUL, "The launch names no cache. It is judged as if it had -XX:AOTCache for this file.");
            }
            page.note(format_args!("JDK: {}", launch.runtime.home));
        }
        deployment::text(self, page);
        self.confirmation_text(page);
        if self.is_in_doubt() {
            page.heading("Not judged (--confirm asks the JVM)");
            page.indented(|page| page.list(&self.not_judged, |page, option| page.line(option)));
        }
        page.list(&self.problems, |page, problem| {
            let Worded { effect, message, training, launch, fix, .. } = sentences::problem(problem);
            page.gap();
            let style = if effect <= Effect::Stale { BAD } else { DOUBTFUL };
            page.styled(style, format_args!("{effect}: {message}"));
            page.indented(|page| {
                training.iter().for_each(|had| page.line(format_args!("training: {had}")));
                launch.iter().for_each(|has| page.line(format_args!("now:      {has}")));
                page.line(format_args!("fix:      {fix}"));
            });
        });
        if let (Some(cache), None) = (self.cache, self.launch) {
            page.heading("The JVM that production must run");
            page.indented(|page| page.line(&cache.jvm));
            requirements::text(cache, page);
        }
        if !self.assumptions.is_empty() {
            page.heading("Assumed");
            page.indented(|page| {
                self.assumptions.iter().for_each(|it| page.line(assumptions::in_words(it)));
            });
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.shown_rows = rows;
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.worded().try_for_each(|Worded { kind, effect, message, training, launch, fix }| {
            let (training, launch) = (training.unwrap_or_default(), launch.unwrap_or_default());
            csv.row(&[&kind, &effect, &message, &training, &launch, &fix])
        })
    }
}

impl Diagnosis<'_> {
    fn worded(&self) -> impl Iterator<Item = Worded> {
        self.problems.iter().take(self.shown_rows).map(sentences::problem)
    }

    fn confirmation_text(&self, page: &mut Page) {
        let Some(dry_run) = self.confirmation() else { return };
        let did = match dry_run {
            Confirmation { started: false, .. } => "did not start",
            Confirmation { used_cache: false, .. } => "ran without a cache",
            Confirmation { dropped_code: true, .. } => {
                "used the cache that it was given, without its stored code"
            }
            _ => "used the cache that it was given",
        };
        page.gap();
        match self.outcome() == self.predicted() {
true => page.line(format_args!("Confirmed: in a dry run, the JVM {did}.")),
false => page.styled(DOUBTFUL, format_args!("The JVM disagrees with the prediction, which was `{}`: in a dry run it {did}. Its answer counts.", self.predicted())),
}
        page.indented(|page| dry_run.messages.iter().for_each(|message| page.line(message)));
    }
}

impl Serialize for Diagnosis<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            outcome: Outcome,
            jdk: Option<&'a str>,
            launch: Option<&'a ShownLaunch>,
            cache_path: Option<&'a str>,
            mapped: Option<bool>,
            problems: Vec<Worded>,
            not_judged: &'a [&'a str],
            confirmed: Option<Confirmed<'a>>,
            assumptions: Vec<String>,
            requirements: Option<requirements::Json<'a>>,
        }
        #[derive(Serialize)]
        struct Confirmed<'a> {
            outcome: Outcome,
            predicted: Outcome,
            started: bool,
            code_dropped: bool,
            messages: &'a [String],
        }
        let json = Json {
            not_judged: &self.not_judged,
            confirmed: self.confirmation().map(|it| Confirmed {
                outcome: self.outcome(),
                predicted: self.predicted(),
                started: it.started,
                code_dropped: it.dropped_code,
                messages: &it.messages,
            }),
            outcome: self.outcome(),
            jdk: self.launch.map(|launch| launch.runtime.home.as_str()),
            launch: self.examination.and_then(|it| it.launch.as_ref()),
            cache_path: self.examination.and_then(|it| it.cache_path.as_deref()),
            mapped: self.mapped(),
            problems: self.worded().collect(),
            assumptions: self.assumptions.iter().map(assumptions::in_words).collect(),
            requirements: self.cache.map(requirements::Json::from),
        };
        json.serialize(serializer)
    }
}

impl fmt::Display for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Worded { message, training, launch, fix, .. } = sentences::problem(self);
        let both = training.zip(launch).map(|(had, has)| format!(" Training: {had}. Now: {has}."));
        Printable(&format!("{message}{} {fix}", both.unwrap_or_default())).fmt(f)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rejected => "rejected",
            Self::Stale => "stale",
            Self::CodeDropped => "code-dropped",
            Self::Risk => "risk",
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Used => "used",
            Self::Stale => "stale",
            Self::Rejected => "rejected",
        })
    }
}
