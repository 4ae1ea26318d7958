//! The launch that was read from an image or a process, and what only such a launch can get wrong.

use super::launchers;
use super::worded::{Worded, entries};
use crate::deployment::{Found, Memory};
use crate::doctor::diagnosis::Diagnosis;
use crate::doctor::outcome::Outcome;
use crate::doctor::problem::Effect;
use crate::error::Error;
use crate::output::{DOUBTFUL, Page, bytes, shell_word};

pub(super) fn text(diagnosis: &Diagnosis<'_>, page: &mut Page) {
    let Some(examination) = diagnosis.examination else { return };
    examination.cache_path.iter().for_each(|path| page.note(format_args!("Cache: {path}")));
    if let Some(Memory { resident_bytes, private_bytes }) = examination.memory {
        page.line(format_args!(
            "The cache takes {} of resident memory. Of that, {} are private, and the rest can be shared with other JVMs.",
            bytes(resident_bytes),
            bytes(private_bytes)
        ));
    }
    // A launch that was typed for a cache on its own has nothing that the user does not know.
    let is_news = examination.is_whole_launch
        || examination.cache_path.is_some()
        || diagnosis.launchers.is_some_and(|it| !it.kinds.is_empty());
    if let Some(launch) = examination.launch.as_ref().filter(|_| is_news) {
        let maker =
            launch.launchers.kinds.last().map(|it| format!(" that {} makes", launchers::name(*it)));
        page.heading(format_args!(
            "The launch{}, from {}",
            maker.unwrap_or_default(),
            launch.folder
        ));
        page.indented(|page| {
            page.unwrapped(|page| {
                for (name, value) in &launch.variables {
                    page.line(format_args!("{name}={}", shell_word(value)));
                }
                page.line(
                    launch
                        .words
                        .iter()
                        .map(|word| shell_word(word.shown()))
                        .collect::<Vec<_>>()
                        .join(" "),
                );
            })
        });
    }
    if examination.mapped() != Some(true) {
        return;
    }
    if let Found::NotRead(error) = &examination.found {
        page.gap();
        page.note(format_args!("Its launch was not judged: {error}."));
    } else if diagnosis.predicted() == Outcome::Rejected {
        page.gap();
        page.styled(
            DOUBTFUL,
            "By its files as they are now, the prediction for a new start is `rejected`:",
        );
    }
}

fn rejected(kind: &'static str, message: &str, fix: &str) -> Worded {
    Worded::new(Effect::Rejected, kind, message, fix)
}

pub(super) fn not_named(caches: &[&str]) -> Worded {
    let add = |path: &str| {
        format!("Add {} right after `java`.", shell_word(&format!("-XX:AOTCache={path}")))
    };
    let (message, fix) = match caches {
        [] => ("The launch names no cache.".into(), add("FILE")),
        [path] => (format!("The launch names no cache, so the JVM never opens {path}."), add(path)),
        _ => (format!("The launch names none of the caches: {}.", entries(caches)), add("FILE")),
    };
    rejected("cache-not-named", &message, &fix)
}

pub(super) fn no_cache_at(path: &str, caches: &[&str]) -> Worded {
    let fix = match caches {
        [] => "Put the cache there.".into(),
        _ => format!(
            "Correct -XX:AOTCache, or the working folder. There is a cache at {}.",
            entries(caches)
        ),
    };
    rejected(
        "cache-path",
        &format!("The launch names {path} as its cache, and no cache is there."),
        &fix,
    )
}

pub(super) fn not_mapped(why_not_read: Option<&Error>) -> Worded {
    let message = match why_not_read {
        Some(error) => {
            format!("Why it has none is not known, since its launch could not be judged: {error}.")
        }
        None => {
            "Its launch and its files show no reason. A file may have changed since it started."
                .into()
        }
    };
    rejected("not-mapped", &message, "Start it with -Xlog:aot, and the JVM says why.")
}
