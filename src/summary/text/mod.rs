//! The summary as text and JSON.

pub(crate) mod sources;
pub(crate) mod verdict;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use self::verdict::{bound, next_step, observations, short_next_step};
use super::verdict::{Grade, Reason};
use super::{SelectedCount, Summary, TierCount};
use crate::contents::text::strings;
use crate::output::Column::{Left, Right};
use crate::output::{
    BAD, DOUBTFUL, GOOD, Page, Report, bytes, counted, joined, listed, or_dash, row,
};
use crate::own::{HOW_TO_NAME_OWN_CODE, NOT_KNOWN, Reach, WITHOUT_JARS};
use crate::production::PROFILES_OFF;
use crate::select::{CURRENT_RULE, OLD_RULE, about_precompiler};
use crate::training::narrowing;

const FIRST_SCREEN_LINES: usize = 20;

impl Summary<'_> {
    pub(crate) fn selection_title(&self) -> &'static str {
        match self.training.has_stored_code() {
            true => "What the precompiler stored",
            false => "What the precompiler would select",
        }
    }

    /// The JVM without the date and compiler of its build.
    pub(crate) fn short_jvm(&self) -> &str {
        self.training
            .jvm()
            .map_or("An unnamed JVM", |jvm| jvm.split(" JRE (").next().unwrap_or(jvm))
    }
}

impl Report for Summary<'_> {
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        if page.is_short() {
            return page.first_screen(FIRST_SCREEN_LINES, |page| self.short_text(page));
        }
        self.verdict_text(page);
        page.note(bound(&self.verdict));
        page.line(format_args!("Next: {}", next_step(self)));
        page.line(format_args!("JVM: {}", self.short_jvm()));
        match &self.own {
            Some(own) => own.text(page),
            None => page.note(format_args!("{NOT_KNOWN} {HOW_TO_NAME_OWN_CODE}.")),
        }
        self.sources.iter().for_each(|rows| sources::table(page, rows));
        self.training.sources.iter().for_each(|list| sources::empty_jars(page, list));
        page.heading("What the cache gives away");
        page.indented(|page| {
            page.line(strings::left_by_training(self.training.training_strings));
            page.note(
                "`aotscope strings CACHE` lists such strings, and the paths of the build machine.",
            );
        });
        self.selection_text(page);
        self.counts_text(page);
    }
}

impl Summary<'_> {
    fn verdict_text(&self, page: &mut Page) {
        let style = match self.verdict.grade() {
            Grade::UnderTrained => BAD,
            Grade::PartlyTrained | Grade::Unproven => DOUBTFUL,
            Grade::WellTrained => GOOD,
        };
        page.styled(style, format_args!("Verdict: {}.", self.verdict));
        narrowing(self.training).iter().for_each(|note| page.line(note));
        let patterns = self.verdict.only.patterns();
        if !patterns.is_empty() {
            page.line(format_args!(
                "Only the methods that match {} are counted.",
                listed(patterns)
            ));
        }
        if !page.is_short() && !self.scope_of_grade().is_empty() {
            page.line(self.scope_of_grade());
        } else if self.verdict.profiles_off {
            page.line(PROFILES_OFF);
        }
    }

    fn short_text(&self, page: &mut Page) {
        self.verdict_text(page);
        page.line(format_args!("Next: {}", short_next_step(self)));
        // With no room for a row, the other parts make way too.
        let has_room = page.limit() > 1;
        page.gap();
        if let Some(own) = &self.own {
            page.line(format_args!("{}.", own.totals()));
            own.beside_the_grade().iter().filter(|_| has_room).for_each(|it| page.line(it));
            own.own.note(page);
            if own.lacks_jars && self.training.sources.is_some() {
                page.note(WITHOUT_JARS);
            }
        }
        if let Some(rows) = self.sources.as_ref().filter(|_| has_room) {
            page.gap();
            sources::rows(page, rows);
        }
        page.gap();
        let left_out = self
            .training
            .sources
            .iter()
            .flat_map(|it| it.empty_jars())
            .filter(|it| it.cannot_be_cached())
            .count();
        if left_out > 0 {
            page.styled(
                DOUBTFUL,
                format_args!(
                    "The JVM leaves out {}. --all says which, and why.",
                    counted(left_out, "jar")
                ),
            );
        }
        if let Some(count @ 1..) = self.training.training_strings {
            page.line(format_args!(
                "Training left {} in the cache: aotscope strings CACHE",
                counted(count, "string")
            ));
        }
        if self.disqualified > 0 {
            page.line(format_args!(
                "The old rule of selection drops {}: aotscope select CACHE",
                counted(self.disqualified, "method")
            ));
        }
    }

    pub(crate) fn scope_of_grade(&self) -> String {
        let scope = match self.verdict.reason {
            _ if self.verdict.profiles_off => Some(PROFILES_OFF),
            Reason::Covered(..) => {
                Some("The grade is about the code that this production run used.")
            }
            _ => None,
        };
        let untouched = self.own.as_ref().and_then(Reach::beside_the_grade);
        joined(scope.map(String::from).into_iter().chain(untouched), " ")
    }

    /// None of these counts predicted warm-up, so they come last.
    fn counts_text(&self, page: &mut Page) {
        page.heading(format_args!("{} with a training record", counted(self.methods, "method")));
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
            by("highest top-level compile", |tier| tier.as_highest_top_level),
            by("highest level", |tier| tier.as_highest_level),
        ];
        page.indented(|page| page.whole_table(tiers, rows));
        page.gap();
        for observation in observations(&self.verdict).iter().filter(|it| it.count > 0) {
            page.line(format_args!("{:>6} {}.", observation.count, observation.text));
            page.note(format_args!("{:9}{}", "", observation.next_step));
        }
    }

    fn selection_text(&self, page: &mut Page) {
        page.heading(self.selection_title());
        let [a1, a2, a3, a4, preload] = &self.selection;
        let levels =
            [Left(""), Right("A1"), Right("A2"), Right("A3"), Right("A4"), Right("preload")];
        let by = |title: &str, cell: fn(&SelectedCount) -> String| {
            row![title, cell(a1), cell(a2), cell(a3), cell(a4), cell(preload)]
        };
        let stored = self.training.has_stored_code().then(|| {
            [
                by("stored", |it| or_dash(it.stored)),
                by("their size", |it| or_dash(it.stored_bytes.map(bytes))),
            ]
        });
        let rows = stored.into_iter().flatten().chain([
            by(&format!("{CURRENT_RULE} (current rule)"), |it| it.current_rule.to_string()),
            by(&format!("{OLD_RULE} (old rule)"), |it| it.old_rule.to_string()),
        ]);
        page.indented(|page| {
            page.whole_table(levels, rows);
            page.line(format_args!(
                "The old rule disqualifies {}. Of those, {} were compiled at tier 3 and inlined into tier 4.",
                counted(self.disqualified, "method"),
                self.disqualified_reported_case
            ));
            page.note(about_precompiler(self.training));
        });
    }
}

impl Serialize for Summary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Summary", 13)?;
        json.serialize_field("jvm", &self.training.jvm())?;
        json.serialize_field("narrowing", &narrowing(self.training))?;
        json.serialize_field("methods", &self.methods)?;
        json.serialize_field("verdict", &self.verdict)?;
        json.serialize_field("next_step", &next_step(self))?;
        json.serialize_field("own", &self.own)?;
        json.serialize_field("sources", &self.sources)?;
        json.serialize_field(
            "called_but_absent",
            &self.training.sources.as_ref().map(|it| &it.called_but_absent),
        )?;
        json.serialize_field("training_strings", &self.training.training_strings)?;
        json.serialize_field("tiers", &self.tiers)?;
        json.serialize_field("selection", &self.selection)?;
        json.serialize_field("disqualified", &self.disqualified)?;
        json.serialize_field("disqualified_reported_case", &self.disqualified_reported_case)?;
        json.end()
    }
}
