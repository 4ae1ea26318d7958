//! What is wrong with a rule, or with its name.

use super::built_in::{BUILT_IN, CURRENT_RULE};
use crate::error::Cause;

/// A mistake in a rule file or in an argument.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadRule {
    #[error("{}", no_built_in_rule(.0))]
    Name(String),
    #[error("no such file, and {}", no_built_in_rule(.0))]
    NameOrFile(String),
    #[error("a rule has 1 to {most} [[pass]] tables, and this has {found}")]
    PassCount { found: usize, most: usize },
    #[error("a pass has a `rank` or an `order`, and this one has both. Delete its `order`")]
    RankAndOrder,
}

impl Cause for BadRule {
    fn remedy(&self) -> Option<String> {
        let command = format!(". `aotscope rules {CURRENT_RULE}` prints one to start from");
        matches!(self, Self::PassCount { .. }).then_some(command)
    }
}

fn no_built_in_rule(name: &str) -> String {
    let names = Vec::from_iter(BUILT_IN.iter().map(|&(name, _)| name)).join(", ");
    format!("no built-in rule is called `{name}`. They are {names}")
}
