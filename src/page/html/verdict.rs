//! The grade, the step that matters most, and the summary's counts.

use maud::{Markup, html};

use super::empty::note_on_c2;
use super::links::Rows;
use super::parts::{advice, counted_tile, with_code};
use crate::output::{Printable, bytes, plural, share};
use crate::page::overview::Overview;
use crate::summary::text::verdict::{bound, next_step, reason};
use crate::summary::{Concern, Grade, Reason, Summary, Topic};
use crate::training::narrowing;

const EVIDENCE_BOXES: &str = "Only production can show what training missed. Under Files, add a flight recording or a log of production. Each box says how to get one.";
const WORDS: [(&str, &str); 9] = [
    (
        "Tier",
        "The JVM compiles a method again as it gets hotter. Its quick compiler, C1, has tiers 1 to 3, and its optimising compiler, C2, is tier 4.",
    ),
    (
        "Training record",
        "What the cache keeps of a method that training compiled, inlined or considered for inlining.",
    ),
    (
        "Profile",
        "The calls and branches that tier 3 counted in a method. It is immature while C2 has too few counts to trust it.",
    ),
    ("Inlined", "Compiled as a part of the method that calls it."),
    ("Top-level compile", "A compile of a method on its own, rather than inlined."),
    ("Highest level", "The highest tier that compiled a method or inlined it."),
    ("Reached C2", "C2 compiled the method or inlined it."),
    (
        "Hot",
        "C2 compiled the method on its own, or the JVM counted a thousand calls and loop iterations.",
    ),
    ("Application", "Your own code and its libraries, as against the JDK."),
];

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    let (summary, training) = (&overview.summary, overview.summary.training);
    let (class, sign) = match summary.verdict.grade() {
        Grade::UnderTrained => ("bad", "✕"),
        Grade::PartlyTrained => ("doubtful", "!"),
        Grade::Unproven => ("unproven", "?"),
        Grade::WellTrained => ("good", "✓"),
    };
    let see_coverage =
        html! { "See " a href="#coverage" { "what production needed and the cache lacked" } "." };
    html! {
        div.grade.(class) {
            span.sign aria-hidden="true" { (sign) }
            div {
                @if let Some(why) = &training.origin.untrained {
                    h2 { "No training data" }
                    p.reason { (with_code(&why.to_string())) "." }
                } @else {
                    h2 { (summary.verdict.grade()) }
                    p.reason { (reason_with_links(summary)) "." }
                    p.note #bound { (with_code(&bound(&summary.verdict))) " " (Printable(&summary.scope_of_grade())) }
                }
            }
            p.source {
                (Printable(summary.short_jvm()))
                @if let Some(contents) = training.contents() {
                    br; (bytes(contents.file_size)) ", with " (Rows::classes().count(contents.classes.len())) " " (plural(contents.classes.len(), "class"))
                }
                @if let Some(note) = narrowing(training) { br; (note) }
            }
        }
        @if training.origin.untrained.is_none() {
            p.next {
                b { "Next: " }
                @match summary.concern() {
                    Concern::Gaps(_) | Concern::Traps(_) => (see_coverage),
                    Concern::NeedsEvidence => (advice(&next_step(summary), EVIDENCE_BOXES)),
                    _ if overview.coverage.is_some() => { (with_code(&next_step(summary))) " " (see_coverage) },
                    _ => (with_code(&next_step(summary))),
                }
            }
            ul.tiles {
                (counted_tile(&Rows::methods(), summary.methods, "method", "with a training record"))
                @for topic in Topic::EACH { (topic_tile(summary, topic)) }
            }
            (note_on_c2(summary))
            details #words {
                summary.more { "What these words mean" }
                dl.terms { @for (word, meaning) in WORDS { dt { (word) } dd { (meaning) } } }
            }
        }
    }
}

fn reason_with_links(summary: &Summary<'_>) -> Markup {
    let (&Reason::Recorded(recorded), None) =
        (&summary.verdict.reason, summary.verdict.own_classes)
    else {
        return html! { (reason(&summary.verdict)) };
    };
    html! {
        "Training left a record for " (Rows::methods().with("code", "application").count(recorded.part))
        " of the application's methods, which is " (share(recorded.part as u64, recorded.whole as u64))
        " of those in its cached classes"
    }
}

fn topic_tile(summary: &Summary<'_>, topic: Topic) -> Markup {
    let tally = &summary.verdict.tally;
    let (noun, rest) = match topic {
        Topic::ReachedC2 => ("application method", "reached C2, the optimising compiler"),
        Topic::StoppedShort => ("hot application method", "stopped short of C2"),
        Topic::ImmatureProfiles => ("application method", "got inlined with an immature profile"),
        Topic::CongestedQueue => ("method", "went to tier 2, as C2's queue was long"),
        Topic::CustomLoaders if tally.unrecorded > 0 => {
            ("method", "of custom class loaders kept a record: this JDK drops those")
        }
        Topic::CustomLoaders => ("hot method", "ran in custom class loaders"),
    };
    counted_tile(&Rows::methods().with("topic", topic), tally.of(topic), noun, rest)
}
