use std::{fmt, io};

use serde::{Serialize, Serializer};

use super::stored::{about_precompiler, beside_prediction};
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Printable, Report, counted, or_dash, or_empty, row};
use crate::select::comparison::{ComparedPass, Comparison};
use crate::select::rule::Pass;
use crate::select::selection::{SelectedPass, Selection};
use crate::training::Level;

impl Report for Comparison<'_> {
    const COLUMNS: Columns = &["pass", "level", "compile_id", "method"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        let (rule, other_rule) = (self.rule, self.other_rule.name());
        let description = if rule.description.is_empty() {
            String::new()
        } else {
            format!(" ({})", rule.description)
        };
        page.heading(format_args!("Rule `{}`{description}", rule.name()));
        self.selection.stored.iter().for_each(|levels| beside_prediction(page, self.rule, levels));
        page.line(about_precompiler(self.training));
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
    if pass.methods.len() < pass.total {
        heading += &format!(", {} matching", pass.methods.len());
    }
    let marked = compared.is_left_out_by_other.iter().filter(|&&is_marked| is_marked).count();
    if marked > 0 {
        heading += &format!(", {marked} marked +");
    }
    page.heading(format_args!("{heading} [selects {}]", condition(&pass.pass)));
    let rows: Vec<_> = pass.methods.iter().zip(&compared.is_left_out_by_other).collect();
    page.table(
        [Left(""), Right("id"), Right("top"), Right("highest"), Left("method")],
        &rows,
        |&(selected, &is_marked)| {
            let method = selected.method;
            row![
                if is_marked { "+" } else { " " },
                or_dash(selected.compile_id),
                method.highest_top_level(),
                method.highest_level(),
                method.name
            ]
        },
    );
}

/// `highest top-level compile 2 or 3`
fn condition(pass: &Pass) -> String {
    let conditions = [
        ("highest top-level compile", &pass.highest_top_level),
        ("highest level", &pass.highest_level),
        ("compiled at tier", &pass.compiled_at),
    ];
    let mut parts = Vec::new();
    for (name, levels) in conditions {
        match levels
            .as_ref()
            .map(|levels| levels.0.iter().map(Level::to_string).collect::<Vec<_>>())
        {
            Some(levels) if levels.is_empty() => return "nothing".into(),
            Some(levels) => parts.push(format!("{name} {}", levels.join(" or "))),
            None => {}
        }
    }
    parts.extend((pass.min_count > 0).then(|| format!("profiled count from {}", pass.min_count)));
    if parts.is_empty() { "everything".into() } else { parts.join(", ") }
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
