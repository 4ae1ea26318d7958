//! The launches that use a cache and leave its profiles unused.

use super::problem::{Cause, Effect, Problem};
use crate::cache::Requirements;
use crate::deployment::{JvmOptions, Word};

pub(super) fn unused<'a>(cache: &Requirements, options: &'a JvmOptions) -> Option<Problem<'a>> {
    if !cache.has_training_data {
        return None;
    }
    if options.value("SharedArchiveFile").is_some() && options.value("AOTCache").is_none() {
        return Some(Cause::AsSharedArchive.with(Effect::CodeDropped));
    }
    let cause = match options.switch("AOTReplayTraining") {
        Some(false) => Cause::NoReplay,
        _ => Cause::WithoutC2(option_against_c2(options)?),
    };
    Some(cause.with(Effect::ProfilesOff))
}

fn option_against_c2(options: &JvmOptions) -> Option<&Word> {
    let flags = [
        ("TieredStopAtLevel", options.number("TieredStopAtLevel").is_some_and(|level| level < 4)),
        ("CompilationMode", options.value("CompilationMode") == Some("quick-only")),
        ("UseCompiler", options.switch("UseCompiler") == Some(false)),
    ];
    let flag = flags.into_iter().find(|it| it.1).and_then(|(flag, _)| options.flags.get(flag));
    interpreter_only(options).or(flag)
}

pub(super) fn interpreter_only(options: &JvmOptions) -> Option<&Word> {
    let mode =
        options.others.iter().rfind(|it| matches!(it.shown(), "-Xint" | "-Xmixed" | "-Xcomp"));
    mode.filter(|it| it.shown() == "-Xint")
}
