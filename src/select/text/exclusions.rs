//! Warns of the patterns in a rule's `exclude` that match nothing.

use crate::error::Error;
use crate::methods::NoMatch;
use crate::output::Printable;
use crate::select::rule::Rule;
use crate::training::Training;

const MAX_WARNINGS: usize = 10;

/// For each pattern in a rule's `exclude` that matches nothing. A warning can have several lines.
pub(crate) fn idle_exclusions(rule: &Rule, training: &Training) -> Vec<String> {
    let idle = rule.idle_exclusions(training);
    // Each search for near names costs more than the selection, and a long list is not typed by hand.
    let is_short = rule.exclude.patterns().len() <= MAX_WARNINGS;
    let first = idle.iter().take(MAX_WARNINGS).map(|pattern| {
        let miss = NoMatch::new(pattern, training);
        let miss = if is_short { miss.with_near_names() } else { miss };
        format!("in the `exclude` of `{}`, {}", Printable(rule.name()), Error::from(miss))
    });
    let others = (idle.len() > MAX_WARNINGS)
        .then(|| format!("{} more of its patterns match nothing", idle.len() - MAX_WARNINGS));
    first.chain(others).collect()
}
