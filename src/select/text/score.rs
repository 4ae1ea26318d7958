//! What a rule would have spared production.

use std::{fmt, io};

use super::stored::fates;
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Printable, Report, Share, counted, row, share};
use crate::production::text::LOG_OPTION;
use crate::select::score::{Fates, Score, TierScore, WhyLeft};
use crate::training::CodeLevel;

pub(crate) const COUNTS_NOT_TIME: &str = "This is a model, and it counts compiles, not time: one for each method and tier, without OSR compiles and hidden classes.";
/// The flag is experimental up to 28-ea+18 and diagnostic with JEP 544, and a JVM does not start without the right key.
const EAGERLY: &str = "A run with -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:+AOTCompileEagerly (JDK 26 and later) comes nearer to JEP 544.";

impl fmt::Display for WhyLeft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disqualified => "disqualified by inlining",
            Self::Excluded => "excluded by the rule",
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
            [Left("code"), Right("methods"), Right("bytecode bytes")],
            CodeLevel::ALL
                .iter()
                .zip(&self.stored)
                .map(|(level, it)| row![level, it.methods, it.bytecode_bytes]),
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
            page.heading(format_args!(
                "{} left, {}, biggest first",
                counted(group.compiles.len(), "compile"),
                group.why
            ));
            page.table([Left("tier"), Right("bytes"), Left("method")], &group.compiles, |it| {
                row![it.level, it.bytecode_size, it.method]
            });
        }
        page.gap();
        page.note("preloaded: preload code would run instead. unused: stored code that this run never asked for.");
        if has_loads {
            page.note("loaded: the requests that this run really answered with stored code. The other columns are the rule's.");
        }
        page.note(COUNTS_NOT_TIME);
        page.note(format_args!("Make the log with {LOG_OPTION}"));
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
