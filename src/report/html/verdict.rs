//! The grade, the step that matters most, and the summary's counts.

use maud::{Markup, html};

use super::links::Rows;
use super::parts::tile;
use crate::analysis::overview::Overview;
use crate::analysis::summary::{Concern, Grade, Reason, Summary, Topic};
use crate::model::Printable;
use crate::report::error::untrained;
use crate::report::prose::{bytes, share};
use crate::report::verdict::{next_step, reason};
use crate::report::wording;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    let (summary, training) = (&overview.summary, overview.summary.training);
    let (class, sign) = match summary.verdict.grade() {
        Grade::UnderTrained => ("bad", "✕"),
        Grade::PartlyTrained => ("doubtful", "!"),
        Grade::WellTrained => ("good", "✓"),
    };
    let has_samples = overview.coverage.iter().flatten().any(|it| it.samples.is_some());
    let see_coverage =
        html! { "See " a href="#coverage" { "what production needed and the cache lacked" } "." };
    html! {
        div.grade.(class) {
            span.sign aria-hidden="true" { (sign) }
            div {
                @if let Some(why) = &training.origin.untrained {
                    h2 { "No training data" }
                    p.reason { (Printable(&untrained(why))) "." }
                } @else {
                    h2 { (summary.verdict.grade()) }
                    p.reason { (reason_with_links(summary)) "." }
                    p.note { (Printable(&summary.scope_of_grade())) }
                }
            }
            p.source {
                (Printable(summary.short_jvm()))
                @if let Some(contents) = training.contents() {
                    br; (bytes(contents.file_size)) ", with " (Rows::classes().count(contents.classes.len())) " classes"
                }
                @if let Some(note) = wording::narrowing(training) { br; (note) }
            }
        }
        @if training.origin.untrained.is_none() {
            p.next {
                b { "Next: " }
                @match summary.concern() {
                    Concern::Gaps => (see_coverage),
                    Concern::NeedsLog if has_samples => (see_coverage),
                    _ => (Printable(&next_step(summary))),
                }
            }
            ul.tiles {
                (tile(Rows::methods().count(summary.methods), "methods have a training record"))
                @for topic in Topic::EACH { (topic_tile(summary, topic)) }
            }
        }
    }
}

fn reason_with_links(summary: &Summary<'_>) -> Markup {
    let Reason::Recorded(recorded) = summary.verdict.reason else {
        return html! { (reason(&summary.verdict)) };
    };
    html! {
        (Rows::methods().with("code", "application").count(recorded.part))
        " of the application's methods have a record, which is " (share(recorded.part as u64, recorded.whole as u64))
        " of those in its cached classes"
    }
}

fn topic_tile(summary: &Summary<'_>, topic: Topic) -> Markup {
    let tally = &summary.verdict.tally;
    let what = match topic {
        Topic::ReachedC2 => "application methods reached C2, the optimising compiler",
        Topic::StoppedShort => "hot application methods stopped short of C2",
        Topic::ImmatureProfiles => "application methods were inlined with too young a profile",
        Topic::CongestedQueue => "methods went to tier 2, as C2's queue was long",
        Topic::CustomLoaders if tally.unrecorded > 0 => {
            "methods of custom class loaders have a record: this JDK drops those"
        }
        Topic::CustomLoaders => "methods were hot in custom class loaders",
    };
    tile(Rows::methods().with("topic", topic).count(tally.of(topic)), what)
}
