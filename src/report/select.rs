use std::io;

use serde::Serialize;

use super::csv::or_empty;
use super::page::Column::{Left, Right};
use super::page::{or_dash, row};
use super::{Csv, List, NO_STORED_CODE, Page, Report};
use crate::analysis::precompiler::{Comparison, SelectedPass, Selection};
use crate::report::prose::counted;

/// A selection, and for text, how another rule differs from it.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct ComparedSelection<'a> {
    pub selection: Selection<'a>,
    #[serde(skip)]
    pub comparison: Comparison<'a>,
}

impl Report for ComparedSelection<'_> {
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        let Comparison { rule, other, .. } = &self.comparison;
        let description = if rule.description.is_empty() {
            String::new()
        } else {
            format!(" ({})", rule.description)
        };
        page.heading(format_args!("Rule `{}`{description}", rule.name()));
        page.line(NO_STORED_CODE);
        page.line(format_args!(
            "+ marks a method that `{0}` leaves out at that level; - one that only `{0}` takes.",
            other.name()
        ));

        let passes = &self.selection.passes;
        for (index, pass) in passes.iter().enumerate() {
            self.pass(page, pass);
            let is_last_of_level =
                passes[index + 1..].iter().all(|later| later.level != pass.level);
            let missed = if is_last_of_level {
                self.comparison.only_under_other(pass.level)
            } else {
                Vec::new()
            };
            if !missed.is_empty() {
                page.heading(format_args!(
                    "Not taken at level {}: {} that `{}` takes",
                    pass.level.number(),
                    counted(missed.len(), "method"),
                    other.name()
                ));
                page.table(
                    [Left(""), Right("top"), Right("highest"), Left("method")],
                    &missed,
                    |method| {
                        row!["-", method.highest_top_level(), method.highest_level(), method.name]
                    },
                );
            }
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.selection.passes.iter_mut().for_each(|pass| pass.methods.truncate(rows));
    }
}

impl ComparedSelection<'_> {
    fn pass(&self, page: &mut Page, pass: &SelectedPass<'_>) {
        let is_marked = |method| !self.comparison.other.levels(method).contains(pass.level);
        let mut heading =
            format!("Level {} ({}): {} total", pass.level.number(), pass.level, pass.total);
        if pass.methods.len() < pass.total {
            heading += &format!(", {} matching", pass.methods.len());
        }
        let marked = pass.methods().filter(|&method| is_marked(method)).count();
        if marked > 0 {
            heading += &format!(", {marked} marked +");
        }
        page.heading(format_args!("{heading} [takes {}]", pass.condition));
        page.table(
            [Left(""), Right("id"), Right("top"), Right("highest"), Left("method")],
            &pass.methods,
            |selected| {
                let method = selected.method;
                let mark = if is_marked(method) { "+" } else { " " };
                row![
                    mark,
                    or_dash(selected.compile_id),
                    method.highest_top_level(),
                    method.highest_level(),
                    method.name
                ]
            },
        );
    }
}

impl List for ComparedSelection<'_> {
    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        csv.titles(&["pass", "level", "compile_id", "method"])?;
        for (number, pass) in (1..).zip(&self.selection.passes) {
            for selected in &pass.methods {
                let id = or_empty(selected.compile_id.map(|id| id.0));
                csv.row(&[&number, &pass.level.number(), &id, &selected.method.name])?;
            }
        }
        Ok(())
    }
}
