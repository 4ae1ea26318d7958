use std::io;

use super::lists::{InlineSizes, Methods};
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, counted, joined, or_dash, or_empty, row};
use crate::training::{Counts, FROM_THE_SOURCE, Level, Method, MethodName};

/// A dash if it is unavailable.
pub(crate) fn profiled_count(method: &Method) -> String {
    or_dash(method.counts.map(Counts::total))
}

pub(crate) fn method_table(page: &mut Page, methods: &[&Method]) {
    let has_code = methods.iter().any(|it| it.stored_code.is_some());
    let columns = [
        Right("top"),
        Right("highest"),
        Left("seen"),
        Right("count"),
        Right("bytes"),
        Left("compiles"),
        Left("stored").only_if(has_code),
        Left("loader"),
        Left("method"),
    ];
    page.table(columns, methods, |method| {
        row![
            method.highest_top_level(),
            method.highest_level(),
            joined(method.levels_seen.iter(), ","),
            profiled_count(method),
            method.bytecode_size,
            joined(
                method.compiles().map(|compile| format!("{}:{}", compile.level, compile.id)),
                " "
            ),
            method.stored_levels(),
            method.loader,
            method.name,
        ]
    });
    if has_code {
        page.note(FROM_THE_SOURCE);
    }
}

pub(crate) const METHOD_COLUMNS: &[&str] = &[
    "method",
    "loader",
    "bytecode_size",
    "highest_level",
    "highest_top_level",
    "levels_seen",
    "invocations",
    "loops",
    "tier1_id",
    "tier2_id",
    "tier3_id",
    "tier4_id",
];

pub(crate) fn method_csv(csv: &mut Csv<'_>, methods: &[&Method]) -> io::Result<()> {
    methods.iter().try_for_each(|method| {
        let [id1, id2, id3, id4] =
            Level::COMPILED.map(|level| or_empty(method.compile_at(level).map(|id| id.0)));
        csv.row(&[
            &method.name,
            &method.loader,
            &method.bytecode_size,
            &method.highest_level(),
            &method.highest_top_level(),
            &joined(method.levels_seen.iter(), " "),
            &or_empty(method.counts.map(|it| it.invocations)),
            &or_empty(method.counts.map(|it| it.loops)),
            &id1,
            &id2,
            &id3,
            &id4,
        ])
    })
}

impl Report for Methods<'_> {
    const COLUMNS: Columns = METHOD_COLUMNS;

    fn text(&self, page: &mut Page) {
        page.heading(format_args!(
            "{} with a training record, hottest first",
            counted(self.total, "method")
        ));
        method_table(page, &self.methods);
    }

    fn truncate(&mut self, rows: usize) {
        self.methods.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        method_csv(csv, &self.methods)
    }
}

pub(crate) const LEFT_OUT: &str = "(a class left out of the cache)";

pub(crate) fn callee(name: Option<&MethodName>) -> String {
    name.map_or_else(|| LEFT_OUT.into(), ToString::to_string)
}

impl Report for InlineSizes<'_> {
    const COLUMNS: Columns = &["caller", "callee", "size"];

    fn text(&self, page: &mut Page) {
        page.heading(format_args!(
            "{} that C2 compiles saw, biggest first",
            counted(self.total, "callee size")
        ));
        page.table([Right("C2 bytes"), Left("callee <- caller")], &self.sizes, |entry| {
            row![entry.size, format!("{} <- {}", callee(entry.callee), entry.caller)]
        });
    }

    fn truncate(&mut self, rows: usize) {
        self.sizes.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.sizes
            .iter()
            .try_for_each(|entry| csv.row(&[&entry.caller, &or_empty(entry.callee), &entry.size]))
    }
}
