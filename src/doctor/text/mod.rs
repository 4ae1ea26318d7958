//! The answer of `doctor`.

mod assumptions;
mod deployment;
mod hazards;
mod launchers;
mod sentences;
mod start;
mod worded;

use std::{fmt, io};

use serde::{Serialize, Serializer};

use self::worded::Worded;
use super::diagnosis::Diagnosis;
use super::outcome::{CodeOutcome, Outcome};
use super::problem::{Assumption, Effect, Problem};
use crate::cache::text::requirements;
use crate::deployment::{Confirmation, ShownLaunch};
use crate::output::Column::Left;
use crate::output::{BAD, Columns, Csv, DOUBTFUL, GOOD, Page, Printable, Report, row, shell_word};

impl Report for Diagnosis<'_> {
    const COLUMNS: Columns = &["kind", "effect", "message", "training", "launch", "fix"];
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        let outcome = self.outcome();
        let (style, verdict) = match (outcome, self.mapped()) {
            (Outcome::Used, _) if self.code_outcome() == Some(CodeOutcome::Dropped) => {
                (DOUBTFUL, "Used, without its compiled methods: the JVM drops every one of them.")
            }
            (Outcome::Used, None) if self.profiles_off().is_some() => (
                DOUBTFUL,
                "Used, without its profiles: this launch will use the rest of the cache.",
            ),
            (Outcome::Used, Some(_)) if self.profiles_off().is_some() => {
                (DOUBTFUL, "Used, without its profiles: this process has the cache mapped.")
            }
            (Outcome::Used, None) => (GOOD, "Used: this launch will use the cache."),
            (Outcome::Used, Some(_)) => (GOOD, "Used: this process has the cache mapped."),
            (Outcome::Unknown, _) if self.has_unknown_launcher() => (
                DOUBTFUL,
                "Unknown: a part of the launcher is not known, so the real launch may differ from the one below.",
            ),
            (Outcome::Unknown, _) if self.lacks_launch() => {
                (DOUBTFUL, "Unknown: there is no launch to judge.")
            }
            (Outcome::Unknown, _) if self.is_of_untried_build() => (
                DOUBTFUL,
                "Unknown: this build has the precompiler, and not all of its checks are known.",
            ),
            (Outcome::Unknown, _) => (
                DOUBTFUL,
                "Unknown: an option that was not judged may keep the JVM from using the cache.",
            ),
            (Outcome::Stale, _) => {
                (BAD, "Stale: the JVM will use the cache, although the class path has changed.")
            }
            (Outcome::Rejected, Some(false)) => {
                (BAD, "Rejected: this process has no cache mapped.")
            }
            (Outcome::Rejected, _) if self.is_damaged() => {
                (BAD, "Rejected: the file is damaged, and must not be used.")
            }
            (Outcome::Rejected, _) => (BAD, "Rejected: the JVM will not use the cache."),
        };
        page.styled(style, verdict);
        with_the_flag(self)
            .into_iter()
            .chain(self.about_code())
            .chain(self.to_settle())
            .for_each(|it| page.line(it));
        self.launch.iter().for_each(|it| page.note(format_args!("JDK: {}", it.runtime.home)));
        deployment::text(self, page);
        self.confirmation_text(page);
        if self.is_in_doubt() && (outcome == Outcome::Unknown || !page.is_short()) {
            page.heading("Not judged");
            page.indented(|page| page.list(&self.not_judged, |page, option| page.line(option)));
        }
        page.list(&self.problems, |page, problem| {
            let Worded { effect, message, training, launch, fix, .. } = sentences::problem(problem);
            page.gap();
            let style = if effect <= Effect::Stale { BAD } else { DOUBTFUL };
            page.styled(style, format_args!("{effect}: {message}"));
            page.indented(|page| {
                let rows = [("training:", training), ("now:", launch), ("fix:", Some(fix))];
                page.whole_table(
                    [Left(""), Left("")],
                    rows.into_iter().filter_map(|(title, text)| Some(row![title, text?])),
                );
            });
        });
        if let (Some(cache), None) = (self.cache, self.launch) {
            page.heading("The JVM that production must run");
            page.indented(|page| page.line(&cache.jvm));
            requirements::text(cache, page);
        }
        let assumed = self.assumed(|it| !page.is_short() || self.depends_on(it));
        if !assumed.is_empty() {
            page.heading("Assumed");
            page.indented(|page| assumed.iter().for_each(|it| page.line(it)));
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

/// For a launch that names no cache.
pub(crate) fn with_the_flag(diagnosis: &Diagnosis<'_>) -> Option<String> {
    let then = match diagnosis.outcome_with_flag()? {
        Outcome::Used => "it would use the cache",
        Outcome::Stale => "it would use the cache, although the class path has changed",
        Outcome::Unknown => "the outcome would be unknown, since an option was not judged",
        Outcome::Rejected => "it would still be rejected",
    };
    Some(format!("The launch lacks -XX:AOTCache. With that flag, {then}."))
}

impl Diagnosis<'_> {
    /// What becomes of the compiled methods, where the verdict does not say.
    fn about_code(&self) -> Option<String> {
        Some(String::from(match (self.outcome(), self.code_outcome()?) {
            (Outcome::Unknown, CodeOutcome::Dropped) => {
                "Even if it uses the cache, it drops every compiled method."
            }
            (Outcome::Used | Outcome::Stale, CodeOutcome::Used) => {
                "The JVM accepted the compiled methods too."
            }
            (Outcome::Used | Outcome::Stale, CodeOutcome::Unknown) => {
                "Whether it uses the compiled methods is not known. `aotscope select CACHE --log LOG` shows that for a run."
            }
            _ => return None,
        }))
    }

    /// How to get from `unknown` to an answer.
    fn to_settle(&self) -> Option<String> {
        if self.outcome() != Outcome::Unknown {
            return None;
        }
        if self.lacks_launch() {
            return Some("To settle it, give production's launch after `--`, or an image, or a running JVM with --pid.".into());
        }
        let ask = match self.launch.and_then(|it| it.start.workdir.as_ref()) {
            Some(_) if !self.has_unknown_launcher() => "ask the JVM with --confirm",
            _ => "start it and ask with --pid",
        };
        let Some(option) = self.not_judged.first().filter(|_| !self.is_of_untried_build()) else {
            return Some(format!("To settle it, {ask}."));
        };
        let name = shell_word(option.split('=').next().unwrap_or(option));
        let what = if self.has_unknown_launcher() { "a part" } else { "an option" };
        Some(format!(
            "To settle it, {ask}. If you know {what} to be harmless, name it: --accept={name}"
        ))
    }

    /// Whether the answer would change if an assumption were wrong. Without compiled methods, the stored code matters little.
    fn depends_on(&self, assumption: &Assumption<'_>) -> bool {
        use Assumption::*;
        match assumption {
            NothingAdded | Unset(_) | ProgramIsAdded(_) => true,
            _ if self.outcome() == Outcome::Rejected => false,
            LargeEnoughForG1 | HeapAsInTraining | CpuHasFeatures | CodeSettingsUnknown => {
                self.code_outcome().is_some()
            }
            Variables(names) => !names.is_empty(),
            NotFound(_) | MemoryAtMost(_) | WildcardOrder(_) | WildcardOrderOfTraining(_) => true,
        }
    }

    fn assumed(&self, is_shown: impl Fn(&Assumption<'_>) -> bool) -> Vec<String> {
        let accepted = self
            .accepted
            .iter()
            .map(|it| format!("{it} does no harm. It was accepted, and not judged."));
        accepted
            .chain(self.assumptions.iter().filter(|it| is_shown(it)).map(assumptions::in_words))
            .collect()
    }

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
        let predicted = self.predicted();
        let run = if self.outcome_with_flag().is_some() {
            "a dry run with that flag"
        } else {
            "a dry run"
        };
        if [self.outcome(), Outcome::Unknown].contains(&predicted) {
            page.line(format_args!("Confirmed: in {run}, the JVM {did}."));
        } else {
            let disagrees =
                format!("The JVM disagrees with the prediction, which was `{predicted}`");
            page.styled(
                DOUBTFUL,
                format_args!("{disagrees}: in {run} it {did}. Its answer counts."),
            );
        }
        page.indented(|page| dry_run.messages.iter().for_each(|message| page.line(message)));
    }
}

impl Serialize for Diagnosis<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            outcome: Outcome,
            outcome_with_flag: Option<Outcome>,
            #[serde(skip_serializing_if = "Option::is_none")]
            compiled_methods: Option<CodeOutcome>,
            to_settle: Option<String>,
            jdk: Option<&'a str>,
            launch: Option<&'a ShownLaunch>,
            cache_path: Option<&'a str>,
            mapped: Option<bool>,
            memory: Option<crate::deployment::Memory>,
            memory_limit: Option<u64>,
            problems: Vec<Worded>,
            not_judged: &'a [&'a str],
            accepted: &'a [&'a str],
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
            accepted: &self.accepted,
            outcome_with_flag: self.outcome_with_flag(),
            compiled_methods: self.code_outcome(),
            to_settle: self.to_settle(),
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
            memory: self.examination.and_then(|it| it.memory),
            memory_limit: self.memory_limit(),
            problems: self.worded().collect(),
            assumptions: self.assumed(|_| true),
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
            Self::ProfilesOff => "profiles-off",
            Self::CodeDropped => "code-dropped",
            Self::Risk => "risk",
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Used => "used",
            Self::Unknown => "unknown",
            Self::Stale => "stale",
            Self::Rejected => "rejected",
        })
    }
}
