//! What a rule would have spared production.

use std::{fmt, io};

use super::seconds::{TimeRow, about_score};
use super::size::ABOUT_ESTIMATES;
use super::stored::fates;
use crate::output::Column::{Left, Right};
use crate::output::{
    Columns, Csv, Page, Printable, Report, Share, counted, duration, or_dash, row, share,
    share_of_time,
};
use crate::select::code_size::CodeSize;
use crate::select::score::{Fates, Score, TierScore, WhyLeft};
use crate::training::CodeLevel;

/// The flag is experimental up to 28-ea+18 and diagnostic with JEP 544, and a JVM does not start without the right key.
const EAGERLY: &str = "A run with -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:+AOTCompileEagerly (JDK 26 and later) comes nearer to JEP 544.";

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

impl Report for Score<'_> {
    const COLUMNS: Columns = &["why", "level", "bytecode_size", "method"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        self.stored_code.iter().for_each(|it| fates(page, it));
        let has_loads = self.production.iter().any(|it| it.loaded > 0);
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
                rows.iter().map(|it| {
                    row![it.title, duration(it.time), it.spared(), it.left(), it.share()]
                }),
            );
            page.heading("The same by the number of methods");
        }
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
        page.whole_table(
            columns,
            self.production.iter().map(|it| {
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
        page.heading(if self.stored_code.is_some() {
            "What it selects"
        } else {
            "What it would store"
        });
        page.whole_table(
            [Left("code"), Right("methods"), Right("size")],
            CodeLevel::ALL
                .iter()
                .zip(&self.stored)
                .map(|(level, it)| row![level, it.methods, it.size]),
        );

        if !self.left.is_empty() {
            page.heading("Why compiles are left");
        }
        let columns =
            [Left("why"), Right("tier 1"), Right("tier 2"), Right("tier 3"), Right("tier 4")];
        page.whole_table(
            columns,
            self.left.iter().map(|it| {
                row![it.why, it.by_level[0], it.by_level[1], it.by_level[2], it.by_level[3]]
            }),
        );
        for group in self.left.iter().filter(|group| !group.compiles.is_empty()) {
            let is_timed = self.production[0].seconds.is_some();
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
        page.note("preloaded: preload code would run instead. unused: stored code that this run never asked for.");
        if has_loads {
            page.note("loaded: the requests that this run really answered with stored code. The other columns are the rule's.");
        }
        if self.stored.iter().any(|it| it.size.is_estimate) {
            page.note(ABOUT_ESTIMATES);
        }
        page.note(about_score(&self.production));
        if self.precompiler.is_absent() && !has_loads {
            page.note(EAGERLY);
        }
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
