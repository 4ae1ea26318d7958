use std::{fmt, io};

use serde::{Serialize, Serializer};

use super::conditions::what_it_selects;
use super::size::ABOUT_ESTIMATES;
use super::stored::{about_precompiler, beside_prediction};
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Printable, Report, counted, or_dash, or_empty, row};
use crate::select::code_size::CodeSize;
use crate::select::comparison::{ComparedPass, Comparison};
use crate::select::selection::{SelectedPass, Selection};

impl Report for Comparison<'_> {
    const COLUMNS: Columns = &["pass", "level", "compile_id", "method"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        let (rule, other_rule) = (self.applied.rule, self.other_rule.name());
        let description = if rule.description.is_empty() {
            String::new()
        } else {
            format!(" ({})", rule.description)
        };
        page.heading(format_args!("Rule `{}`{description}", rule.name()));
        self.selection
            .stored
            .iter()
            .for_each(|levels| beside_prediction(page, &self.applied, levels));
        page.line(about_precompiler(self.applied.training));
        page.line(format_args!(
            "+ marks a method that `{0}` leaves out at that level; - one that only `{0}` selects.",
            other_rule
        ));

        for (pass, compared) in self.selection.passes.iter().zip(&self.passes()) {
            pass_text(page, pass, compared);
            let missed = &compared.only_under_other;
            if !missed.is_empty() {
                page.heading(format_args!(
                    "Not selected at level {}: {} that `{}` selects",
                    pass.level.number(),
                    counted(missed.len(), "method"),
                    other_rule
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
        if self.selection.passes.iter().any(|it| it.size.is_estimate) {
            page.gap();
            page.note(ABOUT_ESTIMATES);
        }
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

fn pass_text(page: &mut Page, pass: &SelectedPass<'_>, compared: &ComparedPass<'_>) {
    let mut heading =
        format!("Level {} ({}): {} total", pass.level.number(), pass.level, pass.total);
    if pass.total > 0 {
        heading += &format!(", {}", pass.size);
    }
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
    page.heading(format_args!("{heading} [selects {}]", what_it_selects(&pass.pass)));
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
