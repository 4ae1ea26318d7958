//! The stored code beside a rule's prediction, and what a production run did with it.

use super::outcome::{history, rule_outcome};
use crate::output::Column::{Left, Right};
use crate::output::{BAD, DOUBTFUL, GOOD, Page, bytes, counted, listed, row};
use crate::select::applied::Applied;
use crate::select::score::Fates;
use crate::select::stored::StoredLevel;
use crate::training::{FROM_THE_SOURCE, Precompiler, Training};

/// Whether what is shown is in the cache, or only would be.
pub(crate) fn about_precompiler(training: &Training) -> &'static str {
    match training.precompiler {
        Precompiler::Absent => {
            "JDK 25 to 27 have no precompiler. This is what a build of Leyden or of JEP 544 would select."
        }
        Precompiler::Present if training.why_no_stored_code().is_some() => {
            "The compiled methods of this cache are unavailable. This is only what the precompiler is expected to select."
        }
        Precompiler::Present => {
            "This JDK has the precompiler, but the file holds no compiled method. This is what it would select."
        }
        Precompiler::StoredMethods => FROM_THE_SOURCE,
    }
}

pub(super) fn agreement(page: &mut Page, levels: &[StoredLevel<'_>]) {
    let differing = Vec::from_iter(levels.iter().filter(|it| !it.equal).map(|it| it.level));
    match differing.is_empty() {
        true => page.styled(GOOD, "The cache stores code for exactly the methods that it selects."),
        false => page.styled(
            DOUBTFUL,
            format_args!("The stored code differs from what it selects, at {}.", listed(differing)),
        ),
    }
}

pub(super) fn differences(page: &mut Page, rule: &Applied<'_, '_>, levels: &[StoredLevel<'_>]) {
    for it in levels {
        let sides = [
            ("selected, but not stored", &it.only_predicted),
            ("stored, but not selected", &it.only_stored),
        ];
        for (side, methods) in sides.into_iter().filter(|(_, methods)| !methods.is_empty()) {
            page.heading(format_args!("{}: {} {side}", it.level, counted(methods.len(), "method")));
            page.list(methods, |page, method| {
                let story = match method.highest_level().number() {
                    0 => "training never compiled it".into(),
                    _ => history(method),
                };
                page.line(format_args!(
                    "{}: {story}; {}",
                    method.name,
                    rule_outcome(&rule.outcome(method))
                ));
            });
        }
    }
    if levels.iter().any(|it| !it.only_predicted.is_empty()) {
        page.gap();
        page.note("The precompiler skips a selected method whose code it cannot store. Assembly names each with -Xlog:aot+codecache+nmethod.");
    }
}

pub(super) fn fates(page: &mut Page, fates: &Fates<'_>) {
    page.heading("What this run did with the stored code");
    if fates.levels.iter().all(|it| it.loaded + it.failed == 0) {
        return page.styled(BAD, "It loaded none. `aotscope doctor --confirm` asks the JVM why.");
    }
    let columns = [
        Left("level"),
        Right("stored"),
        Right("never used"),
        Right("failed to load"),
        Right("loaded"),
        Right("then thrown out"),
    ];
    let rows = fates.levels.iter().filter(|it| it.stored > 0);
    page.whole_table(
        columns,
        rows.map(|it| {
            row![it.level, it.stored, it.never_used, it.failed, it.loaded, it.thrown_out]
        }),
    );
    if page.is_short() {
        return page.note(FROM_THE_SOURCE);
    }
    for group in fates.thrown_out.iter().chain(&fates.failed) {
        let meaning = if group.reason == "not used" {
            ", which the JVM says when other code takes over"
        } else {
            ""
        };
        let what = if group.is_load { "failed to load" } else { "thrown out" };
        page.heading(format_args!("{} {what} with `{}`{meaning}", group.total, group.reason));
        page.table([Left("level"), Left("method")], &group.code, |it| row![it.level, it.method]);
    }
    if !fates.never_used.is_empty() {
        page.heading("Never used, biggest first");
        page.table([Left("level"), Right("size"), Left("method")], &fates.never_used, |it| {
            row![it.level, bytes(it.bytes.into()), it.method]
        });
    }
    page.gap();
    page.note("The JVM loads code before it is needed, so loaded code need not have run.");
    page.note(FROM_THE_SOURCE);
}
