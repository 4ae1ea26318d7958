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
    for pattern in rule.idle_exclusions(training).take(MAX_WARNINGS) {
        let miss = NoMatch::of(pattern, training);
        tell("warning", &format!("in the `exclude` of `{}`, {miss}", rule.name()));
    }
}

/// For the commands that look beyond the methods that they report.
pub(super) fn warn_if_narrowed(training: &Training) {
    if let Some(note) = wording::narrowing(training) {
        tell("warning", &format!("{note} What involves other methods is missed."));
    }
}
