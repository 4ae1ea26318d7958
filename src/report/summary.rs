use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::page::Column::{Left, Right};
use super::page::{BAD, DOUBTFUL, GOOD, row};
use super::verdict::observations;
use super::{NO_STORED_CODE, Page, Report, wording};
use crate::analysis::summary::{Grade, SelectedCount, Summary, TierCount};
use crate::model::rule::{CURRENT_RULE, OLD_RULE};
use crate::report::prose::counted;

impl Summary<'_> {
    /// The JVM without the date and compiler of its build.
    pub(super) fn short_jvm(&self) -> &str {
        self.training
            .jvm()
            .map_or("An unnamed JVM", |jvm| jvm.split(" JRE (").next().unwrap_or(jvm))
    }
}

impl Report for Summary<'_> {
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        page.line(self.short_jvm());
        wording::narrowing(self.training).iter().for_each(|note| page.line(note));

        let verdict = &self.verdict;
        let style = match verdict.grade() {
            Grade::UnderTrained => BAD,
            Grade::PartlyTrained => DOUBTFUL,
            Grade::WellTrained => GOOD,
        };
        page.gap();
        page.styled(style, format_args!("Verdict: {verdict}."));
        for (index, observation) in observations(verdict).iter().enumerate() {
            let statement = format!("{:>6} {}.", observation.count, observation.text);
            if observation.count == 0 && index > 0 {
                page.line(format_args!("{statement} {}", observation.next_step));
            } else {
                page.line(statement);
                page.note(format_args!("{:9}{}", "", observation.next_step));
            }
        }

        page.heading(format_args!(
            "{} with a training record",
            counted(self.training.methods.len(), "method")
        ));
        let [none, t1, t2, t3, t4] = &self.tiers;
        let tiers = [
            Left(""),
            Right("none"),
            Right("tier 1"),
            Right("tier 2"),
            Right("tier 3"),
            Right("tier 4"),
        ];
        let by = |title: &str, count: fn(&TierCount) -> usize| {
            row![title, count(none), count(t1), count(t2), count(t3), count(t4)]
        };
        let rows = [
            by("highest compile of its own", |tier| tier.as_highest_top_level),
            by("highest, inlining included", |tier| tier.as_highest_level),
        ];
        page.indented(|page| page.whole_table(tiers, rows));

        page.heading("What the precompiler would select");
        let [a1, a2, a3, a4, preload] = &self.selection;
        let levels =
            [Left(""), Right("A1"), Right("A2"), Right("A3"), Right("A4"), Right("preload")];
        let by = |title: String, count: fn(&SelectedCount) -> usize| {
            row![title, count(a1), count(a2), count(a3), count(a4), count(preload)]
        };
        let rows = [
            by(format!("{CURRENT_RULE} (current rule)"), |level| level.current_rule),
            by(format!("{OLD_RULE} (old rule)"), |level| level.old_rule),
        ];
        page.indented(|page| {
            page.whole_table(levels, rows);
            page.line(format_args!(
                "The old rule drops {}; {} of them were compiled at tier 3 and inlined into tier 4.",
                counted(self.disqualified, "method"),
                self.disqualified_reported_case
            ));
            page.note(NO_STORED_CODE);
        });

        page.gap();
        page.line(format_args!(
            "Next: aotscope {} CACHE",
            if self.disqualified > 0 { "disqualified" } else { "select" }
        ));
    }
}

impl Serialize for Summary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Summary", 8)?;
        json.serialize_field("jvm", &self.training.jvm())?;
        json.serialize_field("narrowing", &wording::narrowing(self.training))?;
        json.serialize_field("methods", &self.training.methods.len())?;
        json.serialize_field("verdict", &self.verdict)?;
        json.serialize_field("tiers", &self.tiers)?;
        json.serialize_field("selection", &self.selection)?;
        json.serialize_field("disqualified", &self.disqualified)?;
        json.serialize_field("disqualified_reported_case", &self.disqualified_reported_case)?;
        json.end()
    }
}
