use std::io;

use super::score::{COUNTS_NOT_TIME, spared};
use crate::methods::profiled_count;
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, bytes, counted, joined, or_empty, row};
use crate::select::diff::{Change, Diff, Production};
use crate::training::{CodeLevels, Counts, FROM_THE_SOURCE};

impl<'a> Diff<'a> {
    fn groups(&self) -> [(&'static str, &[Change<'a>]); 3] {
        [("added", &self.added), ("removed", &self.removed), ("changed", &self.changed)]
    }
}

impl Report for Diff<'_> {
    const COLUMNS: Columns =
        &["change", "method", "old_levels", "new_levels", "profiled_count", "bytecode_size"];

    fn text(&self, page: &mut Page) {
        if self.compares_stored_code {
            page.heading("The code that each cache stores");
        } else if self.old_rule == self.new_rule {
            page.heading(format_args!("Selection under `{}`", self.old_rule));
        } else {
            page.heading(format_args!(
                "Selection under `{}` (old) and `{}` (new)",
                self.old_rule, self.new_rule
            ));
        }
        let columns = [
            Left("level"),
            Right("old"),
            Right("new"),
            Right("joined"),
            Right("left"),
            Right("old bytecode bytes"),
            Right("new bytecode bytes"),
            Right("old size").only_if(self.compares_stored_code),
            Right("new size").only_if(self.compares_stored_code),
        ];
        let totals = self.levels.iter().map(|it| {
            row![
                it.level,
                it.old.methods,
                it.new.methods,
                it.joined,
                it.left,
                it.old.bytecode_bytes,
                it.new.bytecode_bytes,
                or_empty(it.old.code_bytes.map(bytes)),
                or_empty(it.new.code_bytes.map(bytes))
            ]
        });
        page.whole_table(columns, totals);
        if let Some(Production { old_production, new_production }) = &self.production {
            page.heading("What each would have spared production's compilers");
            let columns = [
                Left("tier"),
                Right("requested"),
                Right("old left"),
                Right("new left"),
                Right("old spared"),
                Right("new spared"),
                Right("old unused"),
                Right("new unused"),
            ];
            let tiers = old_production.iter().zip(new_production).map(|(old, new)| {
                // Narrowed snapshots can speak of different methods.
                let requested = if old.requested == new.requested {
                    old.requested.to_string()
                } else {
                    format!("{}, {}", old.requested, new.requested)
                };
                row![
                    old.level,
                    requested,
                    old.left,
                    new.left,
                    spared(old),
                    spared(new),
                    old.unused,
                    new.unused
                ]
            });
            page.whole_table(columns, tiers);
            page.note(COUNTS_NOT_TIME);
        }

        for (title, changes) in self.groups().into_iter().filter(|(_, changes)| !changes.is_empty())
        {
            page.heading(format_args!(
                "{} {title}, hottest first",
                counted(changes.len(), "method")
            ));
            page.table(
                [Left("old"), Left("new"), Right("count"), Right("bytes"), Left("method")],
                changes,
                |change| {
                    row![
                        change.old_levels,
                        change.new_levels,
                        profiled_count(change.method),
                        change.method.bytecode_size,
                        change.method.name
                    ]
                },
            );
        }
        page.gap();
        if self.is_empty() {
            page.line("No method was added, removed or moved.");
        }
        if self.compares_stored_code {
            page.note(FROM_THE_SOURCE);
        }
        if self.below_min_count > 0 {
            page.note(format_args!(
                "Left out by --min-count: {}.",
                counted(self.below_min_count, "change")
            ));
        }
    }

    fn truncate(&mut self, rows: usize) {
        [&mut self.added, &mut self.removed, &mut self.changed]
            .into_iter()
            .for_each(|changes| changes.truncate(rows));
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        let numbers = |levels: CodeLevels| joined(levels.iter().map(|level| level.number()), " ");
        for (title, changes) in self.groups() {
            for Change { method, old_levels, new_levels } in changes {
                csv.row(&[
                    &title,
                    &method.name,
                    &numbers(*old_levels),
                    &numbers(*new_levels),
                    &or_empty(method.counts.map(Counts::total)),
                    &method.bytecode_size,
                ])?;
            }
        }
        Ok(())
    }
}
