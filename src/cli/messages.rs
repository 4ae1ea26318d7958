//! What goes to standard error.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;

use clap::error::{ContextKind, ContextValue};

use crate::analysis::no_match::NoMatch;
use crate::error::Error;
use crate::model::{Part, Printable, Rule, Training, is_unprintable};
use crate::report::prose::listed;
use crate::report::wording;

const MAX_WARNINGS: usize = 10;

/// Writes one line to standard error, which may be closed too.
pub(super) fn tell(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", Printable(message));
}

/// An error may have several lines, and has escaped what it quotes.
pub(super) fn tell_error(error: &Error) {
    let _ = writeln!(io::stderr(), "error: {}", error.with_remedy());
}

/// Clap quotes a wrong argument as it was typed, line breaks and all.
pub(super) fn with_printable_values(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(typed)) = error.get(kind)
            && typed.contains(is_unprintable)
        {
            error.insert(kind, ContextValue::String(Printable(typed).to_string()));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

pub(super) fn warn_of_idle_exclusions(rule: &Rule, training: &Training) {
    let idle = rule.idle_exclusions(training);
    // Each search for near names costs more than the selection, and a long list is not typed by hand.
    let is_short = rule.exclude.patterns().len() <= MAX_WARNINGS;
    for pattern in idle.iter().take(MAX_WARNINGS) {
        let miss = NoMatch::new(pattern, training);
        let miss = if is_short { miss.with_near_names() } else { miss };
        let (rule, miss) = (Printable(rule.name()), Error::from(miss));
        let _ = writeln!(io::stderr(), "warning: in the `exclude` of `{rule}`, {miss}");
    }
    if idle.len() > MAX_WARNINGS {
        tell(
            "warning",
            &format!("{} more of its patterns match nothing", idle.len() - MAX_WARNINGS),
        );
    }
}

/// It is no error, since training may really have loaded none of it.
pub(super) fn warn_of_idle_own_code(training: &Training) {
    let Some(sources) = &training.sources else { return };
    let in_jars = training.jars.list.iter().flat_map(|jar| &jar.classes).map(|it| it.as_str());
    let classes = sources.list.iter().flat_map(|it| it.known_classes()).chain(in_jars);
    let classes = Vec::from_iter(classes.take_while(|_| !training.named_own.patterns().is_empty()));
    for pattern in training.named_own.patterns() {
        if !classes.iter().any(|class| pattern.matches_class(class)) {
            let message = format!(
                "--own {pattern} matches no class of the application. A package is written as in 'com.example.*'"
            );
            tell("warning", &message);
        }
    }
}

/// For the commands that look beyond the methods that they report.
pub(super) fn warn_if_narrowed(training: &Training) {
    if let Some(note) = wording::narrowing(training) {
        tell("warning", &format!("{note} What involves other methods is missed."));
    }
}

pub(super) fn note_origin(source: &impl Display, training: &Training) {
    if training.origin.is_inferred {
        note_inference(source, &training.origin.open_fields);
    }
}

/// Once, however many inputs it holds for.
pub(super) fn note_inference(source: &impl Display, open_fields: &BTreeMap<Part, Vec<String>>) {
    static SAID: Once = Once::new();
    let unavailable = if open_fields.is_empty() {
        String::new()
    } else {
        format!(" Unavailable: {}.", listed(open_fields.keys()))
    };
    SAID.call_once(|| {
        let message = format!("{source}: no built-in layout fits, so one was inferred; `aotscope layout` prints it.{unavailable}");
        tell("note", &message);
    });
}
