//! Why a JVM does not start, in words.

use super::worded::Worded;
use crate::deployment::{BadLaunch, Misplaced, Obstacle, Word};
use crate::doctor::problem::{Effect, NoStart};
use crate::error::Error;

pub(super) fn refused(because: &str, fix: &str) -> Worded {
    Worded::new(
        Effect::Rejected,
        "does-not-start",
        &format!("The JVM does not start: {because}."),
        fix,
    )
}

pub(super) fn with_option(option: &Word, why: NoStart) -> Worded {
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
    let word = word.shown();
    let fix = match word.chars().next() {
        Some('#') => "Take out the comment: only an @file can have one.",
        Some('$') => "Write out the value: no shell expands it there.",
        Some('*') => "If that is a part of a value with a space in it, put the value in quotes.",
        _ if word.starts_with("--add-") => "Join the option and its value with `=`.",
        _ => "Move it to the command line.",
    };
    refused(&format!("{source} has {word}, which is not allowed there"), fix)
}

pub(super) fn with_obstacle(obstacle: &Obstacle) -> Worded {
    match obstacle {
        Obstacle::UnknownUser(user) => refused(
            &format!("the image runs as {user}, and its /etc/passwd or /etc/group lacks that name"),
            "Add the account, or give the user as a number.",
        ),
        Obstacle::NotExecutable(path) => refused(
            &format!("{path} may not be executed"),
            "Make the file executable for the user who runs it, as `chmod a+rx` does.",
        ),
        Obstacle::Unreadable { path, user } => unreadable("file-permission", path, user),
        Obstacle::NoMain => refused(
            "the launch names no main class, jar or module",
            "Add the program to the launch.",
        ),
        Obstacle::NoMainClass(class) => refused(
            &format!("the main class {class} is on no path"),
            "Correct its name, or the class path. A value with a space in it needs quotes.",
        ),
        Obstacle::NotRunnable(jar) => refused(
            &format!("{jar} is no jar with a Main-Class"),
            "Name the main class after -cp, or add it to the manifest and train again.",
        ),
        Obstacle::NoSourceFile(path) => {
            refused(&format!("{path} does not exist"), "Correct the path or the working folder.")
        }
        Obstacle::SecondOptionsFile => refused(
            "it takes one -XX:VMOptionsFile from the command line or a variable, and none from such a file",
            "Join the files, or name them as @files.",
        ),
    }
}

pub(super) fn unreadable(kind: &'static str, path: &str, user: &str) -> Worded {
    let message = format!("The image runs as the user {user}, who may not read {path}.");
    Worded::new(
        Effect::Rejected,
        kind,
        &message,
        "Make the file and its folders readable for that user.",
    )
}

pub(super) fn with_error(error: &Error) -> Worded {
    let fix = match error.cause_as() {
        Some(BadLaunch::UnsetVariable(_)) => {
            "Write it as ${NAME:-}. If the platform sets it, give it with --env."
        }
        Some(BadLaunch::NoApplication(_)) => "Set JAVA_APP_JAR to the path of the jar.",
        Some(BadLaunch::NotANumber(_)) => "Correct that variable, or unset it.",
        _ => "Correct the launch, or add the file that it needs.",
    };
    refused(&error.to_string(), fix)
}
