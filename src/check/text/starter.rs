//! A first expectations file, and what it was made from.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::check::starter::{Choice, Guard, Obstacle, Starter};
use crate::error::{Error, Result};
use crate::output::{Page, Report, counted, joined, json, listed, listed_up_to, shell_path};
use crate::training::{Fact, Filter, Pattern, Training};

const PATTERNS_SHOWN: usize = 5;

impl Starter {
    /// Plans a gate on the methods that `only` admits, or without patterns, on own code and the libraries.
    pub fn of(runs: &[&Training], only: &Filter) -> Result<Self> {
        runs.iter().try_for_each(|run| run.require_facts(&[Fact::Counts]))?;
        Self::plan(runs, only).map_err(|obstacle| {
            Error::invalid(match obstacle {
                Obstacle::NothingToGuard => "there is nothing to guard: no method of the application, or none that a \
                    pattern names, has a C2 compile of its own in every training. Train for longer"
                    .into(),
                Obstacle::TooDifferent(pair) => format!(
                    "these trainings are too different to be of one kind: number {} lost {} of the {} that \
                     C2 compiled in number {}. Leave out the odd one",
                    pair.run + 1,
                    pair.lost,
                    counted(pair.guarded, "method"),
                    pair.baseline + 1
                ),
                Obstacle::Narrowed(run) => {
                    format!("training number {} is a snapshot that lacks some of the methods to guard", run + 1)
                }
            })
        })
    }

    /// The text of the expectations file, given the path from it to a snapshot of each run.
    pub fn to_toml(&self, baselines: &[&str]) -> String {
        // TOML reads a list of strings as JSON writes it.
        let list = |items: &[&str]| json::to_string(&items, usize::from(items.len() > 2));
        let expectations = self.guards.iter().map(|guard| {
            format!(
                "\n# {}: what {} in every good training must still be hot.\n\
                 # {}\n\
                 [[still_hot]]\nsnapshot = {}methods = {}{}max_lost = \"{}%\"\n",
                guard.title(),
                if guard.or_count.is_some() {
                    "C2 compiled, or ran this often,"
                } else {
                    "C2 compiled"
                },
                guard.spread(self.runs),
                list(baselines),
                list(&patterns(&guard.methods)),
                guard.or_count.map(|count| format!("or_count = {count}\n")).unwrap_or_default(),
                guard.max_lost_percent
            )
        });
        format!("format_version = 1\n{}", joined(expectations, ""))
    }
}

fn patterns(methods: &Filter) -> Vec<&str> {
    methods.patterns().iter().map(Pattern::as_typed).collect()
}

impl Guard {
    fn title(&self) -> &'static str {
        match self.choice {
            Choice::Named => "The named methods",
            Choice::OwnCode => "The team's own code",
            Choice::Libraries => "The libraries",
            Choice::Application => "The application with its libraries",
        }
    }

    fn spread(&self, runs: usize) -> String {
        match self.worst {
            None => {
                "One training cannot show how much two differ, so max_lost is the default.".into()
            }
            Some(worst) => format!(
                "Among {}, the most that one lost against another was {} of {} ({:.1}%).",
                counted(runs, "training"),
                worst.lost,
                counted(worst.guarded, "method"),
                worst.percent()
            ),
        }
    }
}

/// A starter, and the files that it was written to.
pub(crate) struct Written<'a> {
    pub starter: &'a Starter,
    pub expectations: String,
    pub baselines: Vec<String>,
}

impl Report for Written<'_> {
    fn text(&self, page: &mut Page) {
        let starter = self.starter;
        page.line(format_args!("Wrote {}, with {}.", self.expectations, listed(&self.baselines)));
        for guard in &starter.guards {
            let patterns = guard.methods.patterns();
            page.heading(guard.title());
            page.line(format_args!(
                "It guards {} in {}, of which a run may lose {}%.",
                counted(guard.guarded, "method"),
                listed_up_to(PATTERNS_SHOWN, patterns.len(), patterns),
                guard.max_lost_percent
            ));
            page.line(guard.spread(starter.runs));
            match guard.choice {
                Choice::Named | Choice::Libraries => {}
                Choice::OwnCode => page.note("--own names other code as the team's own."),
                Choice::Application => page.line(
                    "No own code was found to be hot. Name it with --own, or train for longer.",
                ),
            }
        }
        page.gap();
        page.note(format_args!(
            "Commit those files. Then: aotscope check CACHE --expect {}",
            shell_path(&self.expectations)
        ));
    }
}

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (guards, methods) = (&self.starter.guards, self.starter.methods());
        let worst = guards.iter().filter_map(|it| Some(it.worst?.percent())).reduce(f64::max);
        let mut json = serializer.serialize_struct("Written", 6)?;
        json.serialize_field("expectations", &self.expectations)?;
        json.serialize_field("baselines", &self.baselines)?;
        json.serialize_field("methods", &patterns(&methods))?;
        json.serialize_field("guarded", &guards.iter().map(|it| it.guarded).sum::<usize>())?;
        json.serialize_field("worst_lost_percent", &worst)?;
        json.serialize_field(
            "max_lost_percent",
            &guards.iter().map(|it| it.max_lost_percent).reduce(f64::max),
        )?;
        json.end()
    }
}
