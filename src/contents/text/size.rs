//! A cache's bytes, row by row.

use std::{fmt, io};

use serde::{Serialize, Serializer};

use crate::contents::size::{GroupBy, Size, SizeRow};
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, bytes, growth, or_empty, row, share};
use crate::own::OwnCode;
use crate::training::{CodeLevel, Contents, FROM_THE_SOURCE, UNATTRIBUTED};

impl fmt::Display for GroupBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Source => "source",
            Self::Package => "package",
            Self::Class => "class",
            Self::Kind => "kind",
        })
    }
}

impl SizeRow<'_> {
    /// A jar, module, package, class or kind. What belongs to none of them is in brackets.
    pub fn name(&self) -> String {
        self.group.to_string()
    }

    /// Its name, with that of the baseline's jar if that is another.
    pub(super) fn title(&self) -> String {
        match self.baseline_name {
            Some(old) => format!("{} (was {old})", self.group),
            None => self.name(),
        }
    }
}

/// The first rows, and one for the rest, so that they still add up.
fn cut<'c>(rows: &[SizeRow<'c>], most: usize) -> Vec<SizeRow<'c>> {
    match rows.split_at_checked(most) {
        Some((first, rest)) if !rest.is_empty() => {
            first.iter().copied().chain([SizeRow::folded(rest)]).collect()
        }
        _ => rows.to_vec(),
    }
}

impl Size<'_> {
    /// The rows to print with their names, and a last one for the bytes that no row has.
    fn lines(&self, rows: usize, name: fn(&SizeRow<'_>) -> String) -> Vec<(String, SizeRow<'_>)> {
        let remainder = SizeRow {
            bytes: self.contents.unattributed(),
            baseline_bytes: self.baseline.map_or(0, Contents::unattributed),
            ..SizeRow::folded(&[])
        };
        let rows = cut(&self.rows, rows).into_iter().map(|row| (name(&row), row));
        rows.chain([(UNATTRIBUTED.into(), remainder)]).collect()
    }
}

impl Report for Size<'_> {
    const COLUMNS: Columns = &["name", "bytes", "baseline_bytes"];

    fn text(&self, page: &mut Page) {
        let (total, lines) = (self.contents.file_size, self.lines(page.limit(), |row| row.title()));
        if let Some((own, rows)) = &self.own {
            let sum = SizeRow::folded(rows);
            let grew =
                self.baseline.map(|_| format!(", {} against the baseline", growth(sum.growth())));
            page.heading(format_args!(
                "Own code takes {}, which is {} of the file{}",
                bytes(sum.bytes),
                share(sum.bytes, total),
                grew.unwrap_or_default()
            ));
            own.note(page);
            if rows.len() > 1 {
                page.table([Right(""), Left("")], rows, |it| row![bytes(it.bytes), it.group]);
            }
        }
        match self.baseline {
            None => {
                page.heading(format_args!("{} ({total} bytes), by {}", bytes(total), self.by));
                let all_code = SizeRow::folded(&self.rows).code_bytes;
                let [a1, a2, a3, a4, preload] = std::array::from_fn(|at| {
                    Right(["A1", "A2", "A3", "A4", "preload"][at]).only_if(all_code[at] > 0)
                });
                let rows = lines.iter().map(|(name, it)| {
                    let [a1, a2, a3, a4, preload] =
                        it.code_bytes.map(|it| or_empty((it > 0).then(|| bytes(it))));
                    row![bytes(it.bytes), share(it.bytes, total), a1, a2, a3, a4, preload, name]
                });
                page.whole_table(
                    [Right("size"), Right("share"), a1, a2, a3, a4, preload, Left("")],
                    rows,
                );
                if all_code.iter().any(|&it| it > 0) {
                    page.gap();
                    page.note(format_args!("The columns of levels: the compiled code among a row's bytes. {FROM_THE_SOURCE}"));
                }
            }
            Some(old) => {
                page.heading(format_args!(
                    "{} against {}: {}, by {}",
                    bytes(total),
                    bytes(old.file_size),
                    growth(total.wrapping_sub(old.file_size).cast_signed()),
                    self.by
                ));
                let rows = lines.iter().map(|(name, it)| {
                    row![growth(it.growth()), bytes(it.bytes), bytes(it.baseline_bytes), name]
                });
                page.whole_table(
                    [Right("growth"), Right("size"), Right("baseline"), Left("")],
                    rows,
                );
            }
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.rows = cut(&self.rows, rows);
        self.own.iter_mut().for_each(|(_, own)| *own = cut(own, rows));
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.lines(usize::MAX, |row| row.name()).iter().try_for_each(|(name, it)| {
            csv.row(&[name, &it.bytes, &or_empty(self.baseline.map(|_| it.baseline_bytes))])
        })
    }
}

impl Serialize for Size<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row {
            name: String,
            bytes: u64,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            stored_code: Vec<Code>,
            #[serde(flatten)]
            change: Option<Change>,
        }
        #[derive(Serialize)]
        struct Code {
            level: CodeLevel,
            bytes: u64,
        }
        #[derive(Serialize)]
        struct Change {
            baseline_bytes: u64,
            growth: i64,
            #[serde(skip_serializing_if = "Option::is_none")]
            baseline_name: Option<String>,
        }
        #[derive(Serialize)]
        struct Own<'a> {
            #[serde(flatten)]
            code: &'a OwnCode<'a>,
            bytes: u64,
            rows: Vec<Row>,
        }
        #[derive(Serialize)]
        struct Json<'a> {
            by: String,
            total: u64,
            unattributed: u64,
            baseline_total: Option<u64>,
            baseline_unattributed: Option<u64>,
            own: Option<Own<'a>>,
            rows: Vec<Row>,
        }
        let to_json = |row: &SizeRow<'_>| Row {
            name: row.name(),
            bytes: row.bytes,
            stored_code: (CodeLevel::ALL.into_iter().zip(row.code_bytes))
                .filter_map(|(level, bytes)| (bytes > 0).then_some(Code { level, bytes }))
                .collect(),
            change: self.baseline.map(|_| Change {
                baseline_bytes: row.baseline_bytes,
                growth: row.growth(),
                baseline_name: row.baseline_name.map(String::from),
            }),
        };
        let json = Json {
            by: self.by.to_string(),
            total: self.contents.file_size,
            unattributed: self.contents.unattributed(),
            baseline_total: self.baseline.map(|it| it.file_size),
            baseline_unattributed: self.baseline.map(Contents::unattributed),
            own: self.own.as_ref().map(|(code, rows)| Own {
                code,
                bytes: SizeRow::folded(rows).bytes,
                rows: rows.iter().map(to_json).collect(),
            }),
            rows: self.rows.iter().map(to_json).collect(),
        };
        json.serialize(serializer)
    }
}
