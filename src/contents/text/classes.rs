//! The list of a cache's classes.

use std::io;

use crate::contents::lists::Classes;
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, bytes, counted, or_dash, or_empty, row};
use crate::training::file_name;

impl Report for Classes<'_> {
    const COLUMNS: Columns = &["class", "loader", "source", "bytes", "trained_methods"];

    fn text(&self, page: &mut Page) {
        page.heading(format_args!(
            "{} with {}, biggest first",
            counted(self.total, "class"),
            bytes(self.bytes)
        ));
        let columns = [
            Right("bytes"),
            Right("trained methods"),
            Left("loader"),
            Left("source"),
            Left("class"),
        ];
        page.table(columns, &self.classes, |it| {
            row![
                it.bytes,
                it.trained_methods,
                it.loader,
                or_dash(it.source().map(file_name)),
                it.class
            ]
        });
    }

    fn truncate(&mut self, rows: usize) {
        self.classes.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.classes.iter().try_for_each(|it| {
            csv.row(&[
                &it.class,
                &it.loader,
                &or_empty(it.source()),
                &it.bytes,
                &it.trained_methods,
            ])
        })
    }
}
