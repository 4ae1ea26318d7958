//! Why a JVM does not start, in words.

use super::worded::Worded;
use crate::analysis::doctor::{Effect, NoStart};
use crate::model::Misplaced;

pub(super) fn refused(because: &str, fix: &str) -> Worded {
    Worded::new(
        Effect::Rejected,
        "does-not-start",
        &format!("The JVM does not start: {because}."),
        fix,
    )
}

pub(super) fn with_option(option: &str, why: NoStart) -> Worded {
    match why {
        NoStart::Unknown => {
            refused(&format!("it does not know {option}"), "Correct the option, or leave it out.")
        }
        NoStart::Locked { is_diagnostic } => {
            let kind = if is_diagnostic { "Diagnostic" } else { "Experimental" };
            refused(
                &format!("{option} is locked"),
                &format!("Put -XX:+Unlock{kind}VMOptions before it."),
            )
        }
        NoStart::Malformed => refused(
            &format!("{option} is malformed"),
            "Correct it. A switch is written -XX:+Name, and a number has no sign such as %.",
        ),
        NoStart::OutOfRange => refused(
            &format!("{option} is outside the flag's range"),
            "Choose a value that -XX:+PrintFlagsRanges allows.",
        ),
        NoStart::NoLogFolder => {
            refused(&format!("the folder for {option} does not exist"), "Create that folder.")
        }
        NoStart::Tried => refused(
            &format!("this release does not run a program with {option} and a cache"),
            "Leave out that option.",
        ),
    }
}

pub(super) fn with_misplaced(Misplaced { word, source }: &Misplaced) -> Worded {
    let fix = match word.chars().next() {
        Some('#') => "Take out the comment: only an @file can have one.",
        Some('$') => "Write out the value: no shell expands it there.",
        _ if word.starts_with("--add-") => "Join the option and its value with `=`.",
        _ => "Move it to the command line.",
    };
    refused(&format!("{source} has {word}, which is not allowed there"), fix)
}
