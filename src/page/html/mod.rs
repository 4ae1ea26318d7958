//! One self-contained page. The templates escape every value, and the script sets only text.
//!
//! Without its script and its styles, the page still reads as plain HTML.

mod changes;
mod chart;
mod contents;
mod coverage;
pub(super) mod curves;
mod data;
mod empty;
mod explorer;
mod frame;
mod launch;
mod links;
#[cfg(feature = "cli")]
mod measurement;
mod needs;
mod own;
mod parts;
mod problems;
mod selection;
mod training;
mod verdict;

use maud::{Markup, PreEscaped, html};

#[cfg(feature = "web")]
pub(super) use self::own::OWN_CODE_BOX;
use super::overview::Overview;
use crate::files::side_by_side;
use crate::output::Printable;
use crate::training::Training;

/// Each after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("script/dom.js"),
    include_str!("script/address.js"),
    include_str!("script/spelling.js"),
    include_str!("script/search.js"),
    include_str!("script/lists.js"),
    include_str!("script/query.js"),
    include_str!("script/detail.js"),
    include_str!("script/table.js"),
    include_str!("script/controls.js"),
    include_str!("script/treemap.js"),
    include_str!("script/focus.js"),
    include_str!("script/sorting.js"),
    include_str!("script/theme.js"),
    include_str!("script/main.js"),
];

impl Overview<'_> {
    /// The page that `aotscope report` writes. It needs the feature `html`.
    pub fn to_html(&self) -> String {
        let runs = [Some(self.summary.training), self.baseline.as_ref().map(|it| it.training)];
        if !runs.iter().flatten().any(|run| run.has_build_folders()) {
            return page(self).into_string();
        }
        // The paths of jars are in many parts of the page, so all parts are made again without the folders.
        let [run, old] = runs.map(|run| run.map(Training::to_shown));
        let again = || {
            let thresholds = &self.summary.verdict.thresholds;
            let overview =
                Overview::of(run.as_ref()?, self.log, self.recording, thresholds).ok()?;
            let overview = Overview {
                name: self.name.clone(),
                requirements: self.requirements.clone(),
                curves: self.curves.clone(),
                ..overview
            };
            match self.baseline.as_ref().zip(old.as_ref()) {
                Some((baseline, old)) => overview.with_baseline(&baseline.name, old).ok(),
                None => Some(overview),
            }
        };
        page(&again().expect("no analysis depends on the folder of a jar")).into_string()
    }
}

/// The id, the title in the header, and the content of each section that this run has.
fn sections(overview: &Overview<'_>) -> Vec<(&'static str, &'static str, Markup)> {
    let if_trained = |title, section: fn(&Overview<'_>) -> Markup| {
        Some(match overview.summary.training.origin.untrained {
            None => section(overview),
            Some(_) => html! { div.card { h2 { (title) } p.why { (empty::NO_TRAINING_DATA) } } },
        })
    };
    let sections = [
        ("verdict", "Verdict", Some(verdict::section(overview))),
        ("own", "Own code", if_trained("Own code", own::section)),
        ("selection", "Selection", if_trained(selection::TITLE, selection::section)),
        ("contents", "Contents", Some(contents::section(overview))),
        (
            "coverage",
            "Coverage",
            overview.coverage.as_ref().map(|it| coverage::section(it, overview)),
        ),
        ("changes", "Changes", overview.baseline.as_ref().map(|it| changes::section(it, overview))),
        ("findings", "Findings", if_trained(problems::TITLE, problems::section)),
        ("training", "Training", if_trained(training::TITLE, training::section)),
        ("needs", "Needs", Some(needs::section(overview))),
        ("explore", "Explore", Some(explorer::section(overview))),
    ];
    sections.into_iter().filter_map(|(id, title, content)| Some((id, title, content?))).collect()
}

fn page(overview: &Overview<'_>) -> Markup {
    let name = Printable(overview.name.as_deref().unwrap_or("An AOT cache"));
    let (data, sections) = side_by_side(|| data::json(overview), || sections(overview));
    let body = html! {
        header {
            h1 { span.brand { "aotscope" } " " (name) }
            nav aria-label="Sections" { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } " " } }
            button #theme type="button" hidden { "Light / dark" }
        }
        main { @for (id, title, content) in sections { section id=(id) tabindex="-1" aria-label=(title) { (content) } } }
        script #data type="application/json" { (data) }
        script type="module" { (PreEscaped(script())) }
    };
    frame::document(&name, &body)
}

/// A page in one file can import nothing, so the modules become one. Each import takes one line.
fn script() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect()
}
