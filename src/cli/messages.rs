//! What goes to standard error.

use std::io::{self, Write};
use std::sync::Once;

use clap::error::{ContextKind, ContextValue};

use crate::error::Error;
use crate::inputs::Inputs;
use crate::output::{Printable, is_unprintable};
use crate::select::{Rule, idle_exclusions};
use crate::training::{Training, narrowing};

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

/// A warning may have several lines, and has escaped what it quotes.
pub(super) fn warn(warning: &str) {
    let _ = writeln!(io::stderr(), "warning: {warning}");
}

pub(super) fn warn_of_idle_exclusions(rule: &Rule, training: &Training) {
    idle_exclusions(rule, training).iter().for_each(|it| warn(it));
}

/// For the commands that look beyond the methods that they report.
pub(super) fn warn_if_narrowed(training: &Training) {
    if let Some(note) = narrowing(training) {
        tell("warning", &format!("{note} What involves other methods is missed."));
    }
}

pub(super) fn tell_of_inputs(inputs: &Inputs) {
    inputs.note().iter().for_each(|note| note_inference(note));
    inputs.warnings().iter().for_each(|warning| tell("warning", warning));
}

/// Once, however many inputs it holds for.
pub(super) fn note_inference(note: &str) {
    static SAID: Once = Once::new();
    SAID.call_once(|| tell("note", note));
}
