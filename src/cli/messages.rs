//! What goes to standard error.

use std::io::{self, Write};

use crate::analysis::no_match::NoMatch;
use crate::model::printable::Printable;
use crate::model::rule::Rule;
use crate::model::training::Training;
use crate::report::wording;

const MAX_WARNINGS: usize = 10;

/// Writes to standard error, which may be closed too.
pub(super) fn tell(label: &str, message: &impl ToString) {
    let lines: Vec<_> =
        message.to_string().split('\n').map(|line| Printable(line).to_string()).collect();
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}

pub(super) fn warn_of_idle_exclusions(rule: &Rule, training: &Training) {
    let idle = rule.idle_exclusions(training);
    // Each search for near names costs more than the selection, and a long list is not typed by hand.
    let is_short = rule.exclude.patterns().len() <= MAX_WARNINGS;
    for pattern in idle.iter().take(MAX_WARNINGS) {
        let miss = NoMatch::new(pattern, training);
        let miss = if is_short { miss.with_near_names() } else { miss };
        tell("warning", &format!("in the `exclude` of `{}`, {miss}", rule.name()));
    }
    if idle.len() > MAX_WARNINGS {
        tell(
            "warning",
            &format!("{} more of its patterns match nothing", idle.len() - MAX_WARNINGS),
        );
    }
}

/// For the commands that look beyond the methods that they report.
pub(super) fn warn_if_narrowed(training: &Training) {
    if let Some(note) = wording::narrowing(training) {
        tell("warning", &format!("{note} What involves other methods is missed."));
    }
}
