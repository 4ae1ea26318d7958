//! What a rule would have spared production.

use std::cmp::Reverse;
use std::{fmt, io};

use super::seconds::{TimeRow, about_score};
use super::size::ESTIMATE_MARK;
use super::stored::fates;
use crate::output::Column::{Left, Name, Right};
use crate::output::{
    Columns, Csv, Page, Printable, Report, Share, counted, duration, or_dash, row, share,
    share_of_time,
};
use crate::production::text::WHERE_THE_OPTION_IS;
use crate::select::code_size::CodeSize;
use crate::select::score::{Fates, Score, TierScore, WhyLeft};
use crate::training::CodeLevel;

const FIRST_SCREEN_LINES: usize = 30;

impl fmt::Display for WhyLeft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disqualified => "disqualified by inlining",
            Self::Excluded => "excluded by the rule",
            Self::OverBudget => "over the budget",
            Self::OtherLevel => "trained at another level",
            Self::CustomLoader => "of a custom loader",
            Self::NeverTrained => "never trained",
        })
    }
}

impl fmt::Display for Score<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "rule {}", Printable(&self.selection.rule))?;
        for (index, TierScore { level, requested, replaced, preloaded, left, unused, .. }) in
            self.production.iter().enumerate()
        {
            writeln!(
                f,
                "tier {level}: {requested} requested, {replaced} replaced, {preloaded} preloaded, {left} left, {unused} unused"
            )?;
            for group in self.left.iter().filter(|group| group.by_level[index] > 0) {
                writeln!(f, "  {} {}", group.by_level[index], group.why)?;
            }
        }
        Ok(())
    }
}

pub(crate) fn spared(tier: &TierScore) -> String {
    let Share { part, whole } = tier.spared();
    if whole == 0 { "-".into() } else { share(part as u64, whole as u64) }
}

impl Score<'_> {
    fn is_timed(&self) -> bool {
        self.production[0].seconds.is_some()
    }

    fn short_text(&self, page: &mut Page) {
        self.spared_text(page);
        let has_room = page.limit() > 1;
        if has_room || self.stored_code.is_none() {
            self.reasons_text(page);
        }
        let mut left = Vec::from_iter(self.left.iter().flat_map(|group| &group.compiles));
        left.sort_by_key(|it| Reverse((it.time, it.bytecode_size)));
        if has_room && !left.is_empty() {
            let is_timed = self.is_timed();
            page.heading(if is_timed { "The slowest of them" } else { "The biggest of them" });
            let columns = [
                Left("tier"),
                Right("time").only_if(is_timed),
                Right("bytes").only_if(!is_timed),
                Name("method"),
            ];
            page.table(columns, &left, |it| {
                row![it.level, or_dash(it.time.map(duration)), it.bytecode_size, it.method]
            });
        }
        if !self.is_timed() && self.stored_code.is_none() {
            page.note(format_args!("This log shows no compile times. {WHERE_THE_OPTION_IS}"));
        }
    }

    fn spared_text(&self, page: &mut Page) {
        self.stored_code.iter().for_each(|it| fates(page, it));
        page.heading(format_args!(
            "What `{}` would have spared production's compilers",
            self.selection.rule
        ));
        if let Some((all, rows)) =
            TierScore::all_seconds(&self.production).zip(TimeRow::all(&self.production))
        {
            page.line(format_args!(
                "{} of {} of compile time, or {}, for {} of code.",
                duration(all.spared),
                duration(all.all()),
                share_of_time(all.spared, all.all()),
                self.stored.iter().map(|it| it.size).sum::<CodeSize>()
            ));
            page.whole_table(
                [Left("compiles"), Right("time"), Right("spared"), Right("left"), Right("share")],
                rows.iter().filter(|it| !it.time.is_zero()).map(|it| {
                    row![it.title, duration(it.time), it.spared(), it.left(), it.share()]
                }),
            );
            if page.is_short() {
                return;
            }
            page.heading("The same by the number of methods");
        }
        let has_loads = self.production.iter().any(|it| it.loaded > 0);
        let columns = [
            Left("tier"),
            Right("requested"),
            Right("replaced"),
            Right("preloaded"),
            Right("left"),
            Right("spared"),
            Right("unused"),
            Right("loaded").only_if(has_loads),
        ];
        let tiers = self.production.iter().filter(|it| it.requested + it.unused > 0);
        page.whole_table(
            columns,
            tiers.map(|it| {
                row![
                    it.level,
                    it.requested,
                    it.replaced,
                    it.preloaded,
                    it.left,
                    spared(it),
                    it.unused,
                    it.loaded
                ]
            }),
        );
    }

    fn reasons_text(&self, page: &mut Page) {
        page.gap();
        let columns = [
            Left("why compiles are left"),
            Right("tier 1"),
            Right("tier 2"),
            Right("tier 3"),
            Right("tier 4"),
        ];
        page.whole_table(
            columns,
            self.left.iter().map(|it| {
                row![it.why, it.by_level[0], it.by_level[1], it.by_level[2], it.by_level[3]]
            }),
        );
    }
}

impl Report for Score<'_> {
    const COLUMNS: Columns = &["why", "level", "bytecode_size", "method"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        if page.is_short() {
            return page.first_screen(FIRST_SCREEN_LINES, |page| self.short_text(page));
        }
        self.spared_text(page);
        page.heading(if self.stored_code.is_some() {
            "What it selects"
        } else {
            "What it would store"
        });
        let levels = CodeLevel::ALL.iter().zip(&self.stored).filter(|(_, it)| it.methods > 0);
        page.whole_table(
            [Left("code"), Right("methods"), Right("size")],
            levels.map(|(level, it)| row![level, it.methods, it.size]),
        );
        self.reasons_text(page);
        let is_timed = self.is_timed();
        for group in self.left.iter().filter(|group| !group.compiles.is_empty()) {
            let order = if is_timed { "slowest" } else { "biggest" };
            page.heading(format_args!(
                "{} left, {}, {order} first",
                counted(group.compiles.len(), "compile"),
                group.why
            ));
            let columns =
                [Left("tier"), Right("time").only_if(is_timed), Right("bytes"), Left("method")];
            page.table(columns, &group.compiles, |it| {
                row![it.level, or_dash(it.time.map(duration)), it.bytecode_size, it.method]
            });
        }
        page.gap();
        if self.stored.iter().any(|it| it.size.is_estimate) {
            page.note(ESTIMATE_MARK);
        }
        page.note(about_score(&self.production));
    }

    fn truncate(&mut self, rows: usize) {
        self.selection.truncate(rows);
        self.left.iter_mut().for_each(|group| group.compiles.truncate(rows));
        self.stored.iter_mut().flat_map(|it| &mut it.comparison).for_each(|it| it.truncate(rows));
        self.stored_code.iter_mut().flat_map(Fates::lists).for_each(|list| list.truncate(rows));
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        for group in &self.left {
            let why = fmt::from_fn(|f| serde::Serialize::serialize(&group.why, f));
            group
                .compiles
                .iter()
                .try_for_each(|it| csv.row(&[&why, &it.level, &it.bytecode_size, &it.method]))?;
        }
        Ok(())
    }
}
