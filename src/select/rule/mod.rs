//! Selection rules, as their files state them.

mod built_in;
pub(crate) mod error;
mod pass;
mod read;

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::built_in::{BUILT_IN, CURRENT_RULE, OLD_RULE};
use self::error::BadRule;
use self::pass::PassTable;
pub(crate) use self::pass::{Budget, Order, Pass};
use crate::error::{Error, Result};
use crate::files::{FormatVersion, OneOrMore, typed};
use crate::training::{Filter, Level, Pattern, Section, Sections};

const MAX_PASSES: usize = 64;

/// A selection rule of the precompiler.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Rule")]
pub(crate) struct RuleFile {
    #[serde(default, rename = "format_version")]
    _format_version: FormatVersion,
    /// By default, the file's name without its extension.
    name: Option<String>,
    #[serde(default)]
    description: String,
    /// Methods that no pass takes.
    #[serde(default)]
    exclude: OneOrMore<Pattern>,
    /// In the order in which they run.
    #[serde(default)]
    pass: Vec<PassTable>,
}

/// A selection rule: the precompiler's passes, and the methods that each takes.
#[derive(Debug, Clone)]
pub struct Rule {
    name: String,
    pub(crate) description: String,
    pub(crate) exclude: Filter,
    pub(crate) passes: Vec<Pass>,
    /// For each highest top-level compile, whether some pass allows it.
    pub(crate) allows_top_level: [bool; Level::ALL.len()],
}

impl Rule {
    /// Parses the text of a rule file. The rule is called `name` unless the text names it.
    ///
    /// # Errors
    ///
    /// If the text is no rule. The error has the line.
    pub fn from_toml(name: &str, toml: &str) -> Result<Self, Error> {
        let file: RuleFile = typed::parse_toml(toml)?;
        if !(1..=MAX_PASSES).contains(&file.pass.len()) {
            return Err(BadRule::PassCount { found: file.pass.len(), most: MAX_PASSES }.into());
        }
        let passes =
            file.pass.into_iter().map(|it| it.into_pass(toml)).collect::<Result<Vec<_>>>()?;
        let is_allowed = |level| {
            let mut conditions = passes.iter().map(|pass| &pass.highest_top_level);
            conditions.any(|levels| levels.as_ref().is_none_or(|it| it.0.contains(&level)))
        };
        Ok(Self {
            allows_top_level: Level::ALL.map(is_allowed),
            name: file.name.unwrap_or_else(|| name.to_owned()),
            description: file.description,
            exclude: Filter::from(file.exclude),
            passes,
        })
    }

    /// The optional sections that its expressions need, for [`Training::open_with_sections`](crate::Training::open_with_sections).
    pub fn sections(&self) -> Vec<Section> {
        let expressions = self.passes.iter().flat_map(Pass::expressions);
        Vec::from_iter(Sections::from_iter(expressions.flat_map(|it| it.sections())))
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn current() -> &'static Self {
        static RULE: OnceLock<Rule> = OnceLock::new();
        RULE.get_or_init(|| Self::embedded(CURRENT_RULE))
    }

    pub(crate) fn old() -> &'static Self {
        static RULE: OnceLock<Rule> = OnceLock::new();
        RULE.get_or_init(|| Self::embedded(OLD_RULE))
    }

    pub(crate) fn embedded(name: &str) -> Self {
        let rule = Self::embedded_file(name).and_then(|text| {
            // The description is in a comment, so that an edited copy does not go by it.
            let (_, description) = text.lines().next()?.split_once("` is ")?;
            Some(Self { description: description.into(), ..Self::from_toml(name, text).ok()? })
        });
        rule.expect("it is built in, and a test parses it")
    }

    pub(crate) fn embedded_file(name: &str) -> Option<&'static str> {
        BUILT_IN.iter().find_map(|&(known, text)| (known == name).then_some(text))
    }

    /// The names of the built-in rules.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }
}
