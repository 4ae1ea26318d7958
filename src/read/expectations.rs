//! The expectations file, and the files that it names.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::analysis::findings::{Findings, Kind};
use crate::analysis::replay::ProductionLog;
use crate::error::{Error, Remedy, Result};
use crate::model::pattern::Pattern;
use crate::model::rule::{CodeLevel, Rule};
use crate::model::training::{Section, Training};
use crate::model::typed::{FormatVersion, Line, OneOrMore};
use crate::read::Source;
use crate::read::cache::Layout;
use crate::read::text;

/// What a training run must achieve. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Expectations")]
pub(crate) struct ExpectationsFile {
    #[serde(default, rename = "format_version")]
    _format_version: FormatVersion,
    /// A built-in rule or a rule file. By default, `top-level`.
    #[schemars(with = "Option<PathBuf>")]
    rule: Option<Spanned<PathBuf>>,
    /// The most methods that the old rule may drop.
    #[schemars(with = "Option<usize>")]
    max_disqualified: Option<Spanned<usize>>,
    #[serde(default)]
    #[schemars(with = "Vec<Selected>")]
    selected: Vec<Spanned<Selected>>,
    #[serde(default)]
    #[schemars(with = "Vec<Selected>")]
    not_selected: Vec<Spanned<Selected>>,
    #[serde(default)]
    #[schemars(with = "Vec<AtLeast>")]
    at_least: Vec<Spanned<AtLeast>>,
    #[serde(default)]
    #[schemars(with = "Vec<Baseline>")]
    baseline: Vec<Spanned<Baseline>>,
    #[serde(default)]
    #[schemars(with = "Vec<NotBlocked>")]
    not_blocked: Vec<Spanned<NotBlocked>>,
    #[serde(default)]
    #[schemars(with = "Vec<NoFinding>")]
    no_finding: Vec<Spanned<NoFinding>>,
}

/// About every trained method that matches.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Selected {
    pub methods: OneOrMore<Pattern>,
    /// By default, any level.
    pub level: Option<CodeLevel>,
}

/// The rule selects at least so many methods at a level.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AtLeast {
    pub count: usize,
    pub level: CodeLevel,
    /// By default, all methods count.
    #[serde(default)]
    pub methods: OneOrMore<Pattern>,
}

/// No method that an earlier run had at a level has left it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Baseline {
    /// A snapshot or a cache.
    pub snapshot: PathBuf,
    /// By default, 4.
    pub level: Option<CodeLevel>,
    #[serde(default)]
    pub methods: OneOrMore<Pattern>,
    /// Methods with a lower profiled count in the baseline may be lost.
    #[serde(default)]
    pub min_count: u64,
}

/// No early C2 compile of these methods waits for a class that production lacks.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NotBlocked {
    pub methods: OneOrMore<Pattern>,
    /// Patterns of the classes that production never initialises.
    #[serde(default)]
    pub by: OneOrMore<Pattern>,
    /// A production run's `-Xlog:training=debug` output, which tells the same.
    pub log: Option<PathBuf>,
}

/// There is no finding of this kind.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoFinding {
    pub kind: Kind,
    #[serde(default)]
    pub methods: OneOrMore<Pattern>,
}

pub(crate) enum Expectation {
    Selected(Selected),
    NotSelected(Selected),
    AtLeast(AtLeast),
    MaxDisqualified(usize),
    Baseline(Baseline, Box<Training>),
    NotBlocked(NotBlocked, Option<ProductionLog>),
    NoFinding(NoFinding),
}

pub(crate) struct Expectations {
    pub rule: Rule,
    pub(crate) log: Option<ProductionLog>,
    pub(crate) list: Vec<(Line, Expectation)>,
}

impl Expectations {
    /// `rule` and `log` come from the command line, and go before the file's own.
    pub fn open(
        path: &Path,
        rule: Option<Rule>,
        log: Option<ProductionLog>,
        layout: Option<&Layout>,
    ) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        text::load(path, |text| {
            let file: ExpectationsFile = text::parse_toml(text)?;
            let mut list = List { text, entries: Vec::new() };
            list.add(file.max_disqualified, |most| Ok(Expectation::MaxDisqualified(most)))?;
            list.add(file.selected, |it| {
                names_methods(&it.methods).map(|()| Expectation::Selected(it))
            })?;
            list.add(file.not_selected, |it| {
                names_methods(&it.methods).map(|()| Expectation::NotSelected(it))
            })?;
            list.add(file.at_least, |it| Ok(Expectation::AtLeast(it)))?;
            list.add(file.no_finding, |it| Ok(Expectation::NoFinding(it)))?;
            list.add(file.baseline, |it| {
                let run = Source::File(folder.join(&it.snapshot)).training(layout, &[])?;
                Ok(Expectation::Baseline(it, Box::new(run)))
            })?;
            list.add(file.not_blocked, |it| {
                names_methods(&it.methods)?;
                if it.by.0.is_empty() && it.log.is_none() && log.is_none() {
                    return Err(Error::invalid("[[not_blocked]] must know which classes production lacks. Give it `by` or `log`").with_remedy(Remedy::PassLog));
                }
                let own_log = it.log.as_ref().filter(|_| log.is_none()).map(|path| ProductionLog::open(&folder.join(path)));
                Ok(Expectation::NotBlocked(it, own_log.transpose()?))
            })?;
            if list.entries.is_empty() {
                return Err(Error::invalid(
                    "it states no expectation, so it could never fail. Add one, such as `max_disqualified = 0`",
                ));
            }
            list.entries.sort_by_key(|&(line, _)| line);

            let rule = match (rule, file.rule) {
                (Some(rule), _) => rule,
                (None, Some(name)) => Rule::find(name.get_ref(), folder)
                    .map_err(|error| error.at(text::line_at(text, name.span().start)))?,
                (None, None) => Rule::current(),
            };
            Ok(Self { rule, log, list: list.entries })
        })
    }

    pub fn sections(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        if self.list.iter().any(|(_, it)| matches!(it, Expectation::NoFinding(_))) {
            sections.extend(Findings::SECTIONS);
        }
        if self.list.iter().any(|(_, it)| matches!(it, Expectation::NotBlocked(..))) {
            sections.push(Section::Dependencies);
        }
        sections
    }
}

fn names_methods(patterns: &OneOrMore<Pattern>) -> Result<()> {
    if patterns.0.is_empty() {
        Err(Error::invalid("`methods` is empty, so this could never fail"))
    } else {
        Ok(())
    }
}

struct List<'a> {
    text: &'a str,
    entries: Vec<(Line, Expectation)>,
}

impl List<'_> {
    fn add<T>(
        &mut self,
        tables: impl IntoIterator<Item = Spanned<T>>,
        load: impl Fn(T) -> Result<Expectation>,
    ) -> Result<()> {
        for table in tables {
            let line = text::line_at(self.text, table.span().start);
            self.entries.push((line, load(table.into_inner()).map_err(|error| error.at(line))?));
        }
        Ok(())
    }
}
