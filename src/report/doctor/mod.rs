//! The answer of `doctor`.

mod sentences;

use std::{fmt, io};

use serde::{Serialize, Serializer};

use self::sentences::Worded;
use super::csv::Csv;
use super::page::{BAD, DOUBTFUL, GOOD, Page};
use super::render::{Columns, Report};
use super::requirements;
use crate::analysis::doctor::{Diagnosis, Effect, Outcome, Problem};
use crate::model::Printable;

impl Report for Diagnosis<'_> {
    const COLUMNS: Columns = &["kind", "effect", "message", "training", "launch", "fix"];
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        let (style, verdict) = match (self.outcome(), self.launch) {
            (Outcome::Used, Some(_)) => (GOOD, "Used: this launch will use the cache."),
            (Outcome::Used, None) => (GOOD, "Used, by a launch that has what the cache needs."),
            (Outcome::Stale, _) => {
                (BAD, "Stale: the JVM will use the cache, although the class path has changed.")
            }
            (Outcome::Rejected, _) => (BAD, "Rejected: the JVM will not use the cache."),
        };
        page.styled(style, verdict);
        if let Some(launch) = self.launch {
            page.note(format_args!("JDK: {}", launch.runtime.home));
        }
        for Worded { effect, message, training, launch, fix, .. } in self.worded() {
            page.gap();
            let style = if effect <= Effect::Stale { BAD } else { DOUBTFUL };
            page.styled(style, format_args!("{effect}: {message}"));
            page.indented(|page| {
                training.iter().for_each(|had| page.line(format_args!("training: {had}")));
                launch.iter().for_each(|has| page.line(format_args!("now:      {has}")));
                page.line(format_args!("fix:      {fix}"));
            });
        }
        if let (Some(cache), None) = (self.cache, self.launch) {
            page.heading("The JVM that production must run");
            page.indented(|page| page.line(&cache.jvm));
            requirements::text(cache, page);
        }
        if !self.assumptions.is_empty() {
            page.heading("Assumed");
            page.indented(|page| {
                self.assumptions.iter().for_each(|it| page.line(sentences::assumption(it)));
            });
        }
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
        self.problems.iter().map(sentences::problem)
    }
}

impl Serialize for Diagnosis<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            outcome: Outcome,
            jdk: Option<&'a str>,
            problems: Vec<Worded>,
            assumptions: Vec<String>,
            requirements: Option<requirements::Json<'a>>,
        }
        let json = Json {
            outcome: self.outcome(),
            jdk: self.launch.map(|launch| launch.runtime.home.as_str()),
            problems: self.worded().collect(),
            assumptions: self.assumptions.iter().map(sentences::assumption).collect(),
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
