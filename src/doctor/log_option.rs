//! Judges an `-Xlog` option. A valid one has no effect on the cache, and any other stops the JVM.

use super::judge::Judgement;
use super::problem::NoStart;
use crate::deployment::{Launch, LogOption, parse_number};

pub(super) fn judge(log: &LogOption<'_>, launch: &Launch) -> Judgement {
    let (words, parts) =
        (&launch.trials.log, |list| str::split(list, ',').filter(|it| !it.is_empty()));
    let is_selection = |selection: &str| {
        let selection = selection.to_ascii_lowercase();
        let (tags, level) = selection.split_once('=').unwrap_or((&selection, "info"));
        let mut tags = tags.strip_suffix('*').unwrap_or(tags).split('+');
        words.levels.contains(level) && tags.all(|tag| tag == "all" || words.tags.contains(tag))
    };
    let is_decorator =
        |it: &str| it == "none" || words.decorators.contains(&it.to_ascii_lowercase());
    let is_setting = |it: &str| match it.split_once('=') {
        Some(("filecount", count)) => {
            count.parse().is_ok_and(|count: u16| count <= 1000) && log.folder().is_some()
        }
        Some(("filesize", size)) => parse_number(size).is_some() && log.folder().is_some(),
        _ => ["foldmultilines=true", "foldmultilines=false"].contains(&it),
    };
    // A path in quotes, or with a drive's letter, can hold the colon that divides the parts.
    let is_plain = !log.output.contains('"')
        && !log.decorators.starts_with(['\\', '/'])
        && !words.tags.is_empty();
    match log.selections {
        "disable" | "async" if log.output.is_empty() => Judgement::Fine,
        _ if !is_plain || log.selections == "async" || !parts(log.settings).all(is_setting) => {
            Judgement::NotJudged
        }
        _ if !parts(log.selections).all(is_selection)
            || !parts(log.decorators).all(is_decorator) =>
        {
            Judgement::NoStart(NoStart::Malformed)
        }
        // Production may mount that folder, and an image does not show it.
        _ if log.folder().is_some_and(|it| !launch.files.has(it)) => match launch.start.workdir {
            Some(_) => Judgement::NoStart(NoStart::NoLogFolder),
            None => Judgement::NotJudged,
        },
        _ => Judgement::Fine,
    }
}
