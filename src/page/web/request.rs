//! What the page asks for. `app/types.js` describes the same shapes.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::own::HOW_TO_NAME_OWN_CODE;
use crate::page::html::OWN_CODE_BOX;
use crate::select::{BUILT_IN, CURRENT_RULE};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Request {
    /// The built-in rules.
    Rules,
    /// What a dropped file is for.
    Role { file: File },
    /// Reads the files, and gives the warnings about them.
    Read { chosen: Chosen },
    /// The page that `aotscope report` writes.
    Report { chosen: Chosen },
    /// What an edited rule changes, with at most so many `rows` in each list. Only names with each word of `filter` are listed.
    Edit { chosen: Chosen, edit: Edit, rows: Option<usize>, filter: String },
    /// What `aotscope select --format json` prints for an edited rule.
    Select { chosen: Chosen, edit: Edit },
}

/// A file that the browser holds. No two have the same `id`.
#[derive(Deserialize, Clone, PartialEq)]
pub(super) struct File {
    pub id: u32,
    pub name: String,
}

/// The arguments of `aotscope report`.
#[derive(Deserialize)]
pub(super) struct Chosen {
    pub cache: [File; 1],
    pub logs: Vec<File>,
    pub recordings: Vec<File>,
    /// One file, or none.
    pub baseline: Vec<File>,
    pub own: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Edit {
    /// The built-in rule that it started from.
    pub base: String,
    /// What its file will be called, without the extension.
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
pub(super) struct RuleChoice {
    name: &'static str,
    text: &'static str,
}

impl RuleChoice {
    /// The current rule comes first.
    pub fn built_in() -> Vec<Self> {
        let mut rules = Vec::from_iter(BUILT_IN.iter().map(|&(name, text)| Self { name, text }));
        rules.sort_by_key(|rule| rule.name != CURRENT_RULE);
        rules
    }
}

#[derive(Serialize)]
pub(super) struct Failure {
    /// As the command prints it after `error: `.
    message: String,
    /// The line of a mistake in a typed text.
    line: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            message: error.with_remedy().replace(HOW_TO_NAME_OWN_CODE, OWN_CODE_BOX),
            line: error.line,
        }
    }
}
