//! Selection rules, as their files state them.

mod built_in;
pub(crate) mod error;
mod pass;
mod read;

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::built_in::{BUILT_IN, CURRENT_RULE, OLD_RULE};
pub(crate) use self::pass::{Order, Pass};
use crate::files::{FormatVersion, OneOrMore};
use crate::training::{Filter, Level, LevelSet, Pattern};

/// A selection rule of the precompiler.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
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
    pass: Vec<Pass>,
}

/// A selection rule: the precompiler's passes, and the methods that each takes.
#[derive(Debug, Clone)]
pub struct Rule {
    name: String,
    pub(crate) description: String,
    pub(crate) exclude: Filter,
    pub(crate) passes: Vec<Pass>,
    /// The highest top-level compiles that some pass allows.
    pub(crate) top_levels: LevelSet,
}

impl Rule {
    pub(crate) fn new(default_name: &str, file: RuleFile) -> Self {
        let top_levels = file.pass.iter().flat_map(|pass| {
            pass.highest_top_level.as_ref().map_or(&Level::ALL[..], |levels| &levels.0)
        });
        Self {
            top_levels: top_levels.copied().collect(),
            name: file.name.unwrap_or_else(|| default_name.to_owned()),
            description: file.description,
            exclude: Filter::from(file.exclude),
            passes: file.pass,
        }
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
        let file = Self::embedded_file(name).and_then(|text| toml::from_str(text).ok());
        Self::new(name, file.expect("it is built in, and a test parses it"))
    }

    pub(crate) fn embedded_file(name: &str) -> Option<&'static str> {
        BUILT_IN.iter().find_map(|&(known, text)| (known == name).then_some(text))
    }

    /// The names of the built-in rules.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }
}
