use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::CodeLevels;
use super::pass::Pass;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::printable::Printable;
use crate::training::{Loader, Method};
use crate::typed::{self, FormatVersion, OneOrMore};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));
const MAX_PASSES: usize = 64;

pub(crate) const CURRENT_RULE: &str = "top-level";
pub(crate) const OLD_RULE: &str = "highest-level";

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
    pub(crate) exclude: Vec<Pattern>,
    pub(super) passes: Vec<Pass>,
}

/// Why no pass may take a method, whatever its record says.
pub(crate) enum Bar<'r> {
    Native,
    Abstract,
    CustomLoader,
    Excluded(&'r Pattern),
}

impl Bar<'_> {
    /// The bars that hold under every rule.
    pub fn of(method: &Method) -> Option<Self> {
        if method.traits.is_native {
            Some(Self::Native)
        } else if method.traits.is_abstract {
            Some(Self::Abstract)
        } else {
            (method.loader == Loader::Custom).then_some(Self::CustomLoader)
        }
    }
}

impl Rule {
    /// One of `top-level` (the current rule), `highest-level` (the old one) and `cumulative`.
    ///
    /// # Errors
    ///
    /// If there is none of that name.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        Self::from_toml(name, Self::built_in_file(name)?)
    }

    /// Reads a rule file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no rule.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        typed::load(path, |text| {
            Self::from_toml(&path.file_stem().unwrap_or_default().to_string_lossy(), text)
        })
    }

    /// Parses the text of a rule file. The rule is called `name` unless the text names it.
    ///
    /// # Errors
    ///
    /// If the text is no rule. The error has the line.
    pub fn from_toml(name: &str, toml: &str) -> Result<Self, Error> {
        let file: RuleFile = typed::parse_toml(toml)?;
        if !(1..=MAX_PASSES).contains(&file.pass.len()) {
            return Err(Error::new(format!(
                "a rule has 1 to {MAX_PASSES} [[pass]] tables, and this has {}. `aotscope rules {CURRENT_RULE}` prints one to start from",
                file.pass.len()
            )));
        }
        Ok(Self {
            name: file.name.unwrap_or_else(|| name.to_owned()),
            description: file.description,
            exclude: file.exclude.0,
            passes: file.pass,
        })
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn current() -> Self {
        Self::built_in(CURRENT_RULE).expect("it is built in")
    }

    pub(crate) fn old() -> Self {
        Self::built_in(OLD_RULE).expect("it is built in")
    }

    pub(crate) fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    pub(crate) fn built_in_file(name: &str) -> Result<&'static str> {
        BUILT_IN.iter().find_map(|&(known, text)| (known == name).then_some(text)).ok_or_else(
            || {
                let names: Vec<_> = Self::built_in_names().collect();
                Error::new(format!(
                    "no built-in rule is called `{}`. They are {}",
                    Printable(name),
                    names.join(", ")
                ))
            },
        )
    }

    /// A built-in rule, or else the file of that name in `folder`.
    pub(crate) fn find(name_or_path: &Path, folder: &Path) -> Result<Self> {
        let path = folder.join(name_or_path);
        match Self::built_in(&name_or_path.to_string_lossy()) {
            Err(_) if path.exists() => Self::open(path),
            Err(error) => Err(Error::new(format!("{}: no such file, and {error}", path.display()))),
            built_in => built_in,
        }
    }

    pub(crate) fn bar(&self, method: &Method) -> Option<Bar<'_>> {
        Bar::of(method).or_else(|| {
            self.exclude.iter().find(|pattern| pattern.matches(&method.name)).map(Bar::Excluded)
        })
    }

    pub(crate) fn levels(&self, method: &Method) -> CodeLevels {
        if self.bar(method).is_some() {
            return CodeLevels::default();
        }
        self.passes.iter().filter(|pass| pass.takes(method)).map(|pass| pass.level).collect()
    }
}
