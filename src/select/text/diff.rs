use std::io;

use super::score::spared;
use super::seconds::TimeRow;
use super::size::ESTIMATE_MARK;
use crate::methods::profiled_count;
use crate::output::Column::{Left, Name, Right};
use crate::output::{Columns, Csv, Page, Report, counted, duration, joined, or_empty, row};
use crate::select::diff::{Change, Diff, Production};
use crate::training::{CodeLevels, Counts, FROM_THE_SOURCE};

const CHANGES_SHOWN: usize = 10;

impl<'a> Diff<'a> {
    fn changes_text(&self, page: &mut Page) {
        self.production.iter().for_each(|it| times(page, it));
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
            Right("reordered").only_if(!self.keeps_order()),
            Right("old size"),
            Right("new size"),
        ];
        let totals =
            self.levels.iter().filter(|it| it.old.methods + it.new.methods > 0).map(|it| {
                row![
                    it.level,
                    it.old.methods,
                    it.new.methods,
                    it.joined,
                    it.left,
                    self.reordered.iter().filter(|moved| moved.level == it.level).count(),
                    it.old.size,
                    it.new.size
                ]
            });
        page.whole_table(columns, totals);
        self.production.iter().for_each(|it| counts(page, it));

        for (title, changes) in self.groups().into_iter().filter(|(_, changes)| !changes.is_empty())
        {
            page.heading(format_args!(
                "{} {title}, hottest first",
                counted(changes.len(), "method")
            ));
            page.table(
                [Left("old"), Left("new"), Right("count"), Right("bytes"), Name("method")],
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
        if !self.keeps_order() && (self.is_empty() || !page.is_short()) {
            page.heading(format_args!(
                "{} at another place in the order",
                counted(self.reordered.len(), "compile")
            ));
            page.table(
                [Left("level"), Right("old place"), Right("new place"), Name("method")],
                &self.reordered,
                |it| row![it.level, it.old_place, it.new_place, it.method],
            );
        }
        page.gap();
        match (self.is_empty(), self.keeps_order()) {
            (true, true) => page.line("No method was added, removed or moved."),
            (true, false) => page.line("Only the order differs."),
            (false, _) => {}
        }
        if self.levels.iter().any(|it| it.old.size.is_estimate || it.new.size.is_estimate) {
            page.note(ESTIMATE_MARK);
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

    fn groups(&self) -> [(&'static str, &[Change<'a>]); 3] {
        [("added", &self.added), ("removed", &self.removed), ("changed", &self.changed)]
    }
}

impl Report for Diff<'_> {
    const COLUMNS: Columns =
        &["change", "method", "old_levels", "new_levels", "profiled_count", "bytecode_size"];

    fn text(&self, page: &mut Page) {
        page.with_few_rows(CHANGES_SHOWN, |page| self.changes_text(page));
    }

    fn truncate(&mut self, rows: usize) {
        [&mut self.added, &mut self.removed, &mut self.changed]
            .into_iter()
            .for_each(|changes| changes.truncate(rows));
        self.reordered.truncate(rows);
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

fn times(page: &mut Page, production: &Production) {
    let sides =
        TimeRow::all(&production.old_production).zip(TimeRow::all(&production.new_production));
    let Some((old, new)) = sides else { return };
    page.heading("The compile time that each would have spared production");
    let columns = [
        Left("compiles"),
        Right("time"),
        Right("old spared"),
        Right("new spared"),
        Right("old share"),
        Right("new share"),
    ];
    let rows = old.iter().zip(&new).map(|(old, new)| {
        row![
            old.title,
            duration(old.time.max(new.time)),
            old.spared(),
            new.spared(),
            old.share(),
            new.share()
        ]
    });
    page.whole_table(columns, rows);
}

fn counts(page: &mut Page, Production { old_production, new_production }: &Production) {
    page.heading("The compiles that each would have spared production");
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
}
