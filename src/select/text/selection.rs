use std::{fmt, io};

use serde::{Serialize, Serializer};

use super::conditions::what_it_selects;
use super::size::ESTIMATE_MARK;
use super::stored::{about_precompiler, agreement, differences};
use crate::methods::profiled_count;
use crate::output::Column::{Left, Name, Right};
use crate::output::{
    Columns, Csv, Page, Printable, Report, bytes, counted, or_dash, or_empty, row,
};
use crate::select::code_size::CodeSize;
use crate::select::comparison::{ComparedPass, Comparison};
use crate::select::rule::{OLD_RULE, Rule};
use crate::select::selection::{SelectedPass, Selection};
use crate::training::{CodeLevel, Precompiler};

const HOTTEST_SHOWN: usize = 10;

impl Report for Comparison<'_> {
    const COLUMNS: Columns = &["pass", "level", "compile_id", "method"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        self.levels_text(page);
        if page.is_short() && !self.is_narrowed {
            page.with_few_rows(HOTTEST_SHOWN, |page| self.hottest_lost_text(page));
            page.gap();
            return page.note("--level N, --only PATTERN or --all lists the methods of each pass.");
        }
        let rule = self.applied.rule;
        if !rule.description.is_empty() {
            page.note(format_args!("Rule `{}` ({}).", rule.name(), rule.description));
        }
        self.selection.stored.iter().for_each(|levels| differences(page, &self.applied, levels));
        self.passes_text(page);
    }

    fn truncate(&mut self, rows: usize) {
        self.selection.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        for (number, pass) in (1..).zip(&self.selection.passes) {
            for selected in &pass.methods {
                let id = or_empty(selected.compile_id.map(|id| id.0));
                csv.row(&[&number, &pass.level.number(), &id, &selected.method.name])?;
            }
        }
        Ok(())
    }
}

impl Comparison<'_> {
    fn levels_text(&self, page: &mut Page) {
        let (levels, stored) = (self.levels(), self.selection.stored.as_deref());
        let of_level = |level| stored.into_iter().flatten().find(|it| it.level == level);
        let has_bug = levels.iter().any(|it| it.lost_methods > 0);
        let rule = self.applied.rule.name();
        page.heading(match self.applied.training.precompiler {
            Precompiler::Absent => {
                format!("What `{rule}` would select, if this JDK had the precompiler")
            }
            Precompiler::Present => format!("What `{rule}` would select"),
            Precompiler::StoredMethods => {
                format!("What `{rule}` selects, and what the cache stores")
            }
        });
        let columns = [
            Left("level"),
            Right("methods"),
            Right("code"),
            Right("stored").only_if(stored.is_some()),
            Right("stored code").only_if(stored.is_some()),
            Right("the bug costs").only_if(has_bug),
            Right("").only_if(has_bug),
        ];
        let rows = levels.iter().map(|it| {
            let (stored, is_lost) = (of_level(it.level), it.lost_methods > 0);
            row![
                it.level,
                it.methods,
                it.size,
                or_empty(stored.map(|it| it.stored)),
                or_empty(stored.map(|it| bytes(it.bytes))),
                or_empty(is_lost.then(|| counted(it.lost_methods, "method"))),
                or_empty(is_lost.then_some(it.lost_size))
            ]
        });
        page.whole_table(columns, rows);
        if levels.is_empty() {
            page.line("No method at any level.");
        }
        if levels.iter().any(|it| it.size.is_estimate || it.lost_size.is_estimate) {
            page.note(ESTIMATE_MARK);
        }
        stored.iter().for_each(|levels| agreement(page, levels));
        if self.applied.training.precompiler != Precompiler::Absent {
            page.note(about_precompiler(self.applied.training));
        }
    }

    fn hottest_lost_text(&self, page: &mut Page) {
        let lost = self.applied.training.disqualified();
        if lost.is_empty() {
            return;
        }
        page.heading(format_args!(
            "The bug: `{OLD_RULE}` drops a method that a higher tier inlined"
        ));
        page.table([Left("loses"), Right("count"), Name("method, hottest first")], &lost, |it| {
            row![Rule::current().levels_by_keys(it), profiled_count(it), it.name]
        });
    }

    fn passes_text(&self, page: &mut Page) {
        let (passes, compared, other_rule) =
            (&self.selection.passes, self.passes(), self.other_rule.name());
        for (pass, compared) in passes.iter().zip(&compared) {
            let names =
                |pass: &SelectedPass<'_>| Vec::from_iter(pass.methods().map(|it| it.name.clone()));
            let is_a4_too =
                |it: &SelectedPass<'_>| it.level == CodeLevel::A4 && names(it) == names(pass);
            if pass.level == CodeLevel::PRELOAD
                && !pass.methods.is_empty()
                && passes.iter().any(is_a4_too)
            {
                page.heading("Level 5 (preload): the same methods as A4, in the same order");
                continue;
            }
            if !pass.methods.is_empty() || pass.over_budget > Some(0) {
                pass_text(page, pass, compared);
            }
            let missed = &compared.only_under_other;
            if !missed.is_empty() {
                page.heading(format_args!(
                    "Not selected at level {}: {} that `{other_rule}` selects",
                    pass.level.number(),
                    counted(missed.len(), "method")
                ));
                page.table(
                    [Left(""), Right("top"), Right("highest"), Left("method")],
                    missed,
                    |method| {
                        row!["-", method.highest_top_level(), method.highest_level(), method.name]
                    },
                );
            }
        }
        if compared.iter().any(|it| it.is_left_out_by_other.contains(&true)) {
            page.gap();
            page.note(format_args!(
                "+ marks a method that `{other_rule}` leaves out at that level."
            ));
        }
    }
}

fn pass_text(page: &mut Page, pass: &SelectedPass<'_>, compared: &ComparedPass<'_>) {
    let mut heading =
        format!("Level {} ({}): {} total", pass.level.number(), pass.level, pass.total);
    if let Some(count @ 1..) = pass.over_budget {
        heading += &format!(", {count} over the budget");
    }
    if pass.methods.len() < pass.total {
        heading += &format!(", {} matching", pass.methods.len());
    }
    let marked = compared.is_left_out_by_other.iter().filter(|&&is_marked| is_marked).count();
    if marked > 0 {
        heading += &format!(", {marked} marked +");
    }
    page.heading(heading);
    page.note(format_args!("It selects {}.", what_it_selects(&pass.pass)));
    let rows: Vec<_> = pass.methods.iter().zip(&compared.is_left_out_by_other).collect();
    page.table(
        [Left(""), Right("id"), Right("top"), Right("highest"), Right("code"), Left("method")],
        &rows,
        |&(selected, &is_marked)| {
            let method = selected.method;
            row![
                if is_marked { "+" } else { " " },
                or_dash(selected.compile_id),
                method.highest_top_level(),
                method.highest_level(),
                CodeSize::of(method, pass.level),
                method.name
            ]
        },
    );
}

/// The comparison is only for text.
impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.selection.serialize(serializer)
    }
}

impl fmt::Display for Selection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "rule {}", Printable(&self.rule))?;
        for pass in &self.passes {
            writeln!(f, "level {}: {} total", pass.level.number(), pass.total)?;
            pass.methods().try_for_each(|method| writeln!(f, "  {}", method.name))?;
        }
        Ok(())
    }
}
