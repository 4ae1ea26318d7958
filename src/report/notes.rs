//! Warnings that go beside a result: on standard error for the command, and above the report in a browser.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::prose::listed;
use crate::analysis::no_match::NoMatch;
use crate::error::{Error, Result};
use crate::model::{Part, Pattern, Printable, Rule, Training};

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

/// It is no error, since training may really have loaded none of it.
pub(crate) fn idle_own_code(training: &Training) -> Vec<String> {
    let patterns = training.named_own.patterns();
    let Some(sources) = training.sources.as_ref().filter(|_| !patterns.is_empty()) else {
        return Vec::new();
    };
    let in_jars = training.jars.list.iter().flat_map(|jar| &jar.classes).map(|it| it.as_str());
    let classes =
        Vec::from_iter(sources.list.iter().flat_map(|it| it.known_classes()).chain(in_jars));
    let idle = patterns.iter().filter(|it| !classes.iter().any(|class| it.matches_class(class)));
    let warning = |pattern| {
        format!(
            "--own {pattern} matches no class of the application. A package is written as in 'com.example.*'"
        )
    };
    idle.map(warning).collect()
}

/// A pattern that names the team's own code.
pub(crate) fn own_pattern(typed: &str) -> Result<Pattern> {
    let pattern = Some(typed.parse()?).filter(Pattern::can_be_class);
    pattern.ok_or_else(|| {
        Error::invalid("own code is named by its classes or packages, not by methods")
    })
}

pub(crate) fn inference(
    source: &impl Display,
    open_fields: &BTreeMap<Part, Vec<String>>,
) -> String {
    let unavailable = match open_fields.is_empty() {
        true => String::new(),
        false => format!(" Unavailable: {}.", listed(open_fields.keys())),
    };
    format!(
        "{source}: no built-in layout fits, so one was inferred; `aotscope layout` prints it.{unavailable}"
    )
}
