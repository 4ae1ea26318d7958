//! The conditions of a pass, and why a method fails them, in words.

use std::fmt;

use super::outcome::barred;
use crate::output::{bytes, joined, listed};
use crate::select::applied::{Applied, Refusal};
use crate::select::passes::Condition;
use crate::select::rule::{Budget, Pass};
use crate::training::{CodeLevels, Level, Method};

impl fmt::Display for Condition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiers = |levels: &[Level]| match levels {
            [] => "in an empty list".into(),
            _ => joined(levels, " or "),
        };
        match *self {
            Self::HighestTopLevel(levels) => {
                write!(f, "highest top-level compile {}", tiers(levels))
            }
            Self::HighestLevel(levels) => write!(f, "highest level {}", tiers(levels)),
            Self::CompiledAt(levels) => write!(f, "compiled at tier {}", tiers(levels)),
            Self::MinCount(count) => write!(f, "profiled count from {count}"),
            Self::Where(expression) => write!(f, "`{}`", expression.text()),
            Self::Budget(Budget::Size(size)) => write!(f, "within a budget of {}", bytes(size.0)),
            Self::Budget(Budget::Share(share)) => write!(f, "within a budget of {}%", share.0),
        }
    }
}

impl Condition<'_> {
    /// A pass with such a condition takes no method.
    pub(crate) fn is_impossible(self) -> bool {
        matches!(self, Self::HighestTopLevel([]) | Self::HighestLevel([]) | Self::CompiledAt([]))
    }
}

/// `highest top-level compile 2 or 3`
pub(super) fn what_it_selects(pass: &Pass) -> String {
    match joined(pass.conditions(), ", ") {
        _ if pass.conditions().any(Condition::is_impossible) => "nothing".into(),
        conditions if conditions.is_empty() => "everything".into(),
        conditions => conditions,
    }
}

/// For a method that no pass takes. It names only the passes that are meant for methods of its levels.
pub(crate) fn why_in_no_pass(rule: &Applied<'_, '_>, method: &Method) -> String {
    if let Some(bar) = rule.rule.bar(method) {
        return barred(bar);
    }
    let mut near = rule.refusals(method);
    near.retain(|it| {
        !matches!(it.condition, Condition::HighestTopLevel(_) | Condition::HighestLevel(_))
    });
    if near.is_empty() {
        let (top, highest) = (method.highest_top_level(), method.highest_level());
        return format!(
            "no pass takes highest top-level compile {top} with highest level {highest}"
        );
    }
    let mut reasons = Vec::new();
    while let Some(&Refusal { condition, .. }) = near.first() {
        let levels: CodeLevels =
            near.extract_if(.., |it| it.condition == condition).map(|it| it.level).collect();
        reasons.push(format!("for {} it fails: {condition}", listed(levels.iter())));
    }
    reasons.join("; ")
}
