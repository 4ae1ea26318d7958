use std::io;

use crate::methods::{METHOD_COLUMNS, method_csv, method_table};
use crate::output::Column::{Left, Right};
use crate::output::{Columns, Csv, Page, Report, counted, joined, or_dash, row};
use crate::select::disqualified::{Case, Disqualified};
use crate::select::rule::{CURRENT_RULE, OLD_RULE};
use crate::select::score::{DisqualifiedInProduction, LostMethod};

impl Report for Disqualified<'_> {
    const COLUMNS: Columns = METHOD_COLUMNS;

    fn text(&self, page: &mut Page) {
        cases(page, self.total, self.with_stored_code, &self.cases);
        if !self.methods.is_empty() {
            page.heading("Hottest first");
            page.with_few_rows(10, |page| method_table(page, &self.methods));
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.methods.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        method_csv(csv, &self.methods)
    }
}

fn cases(page: &mut Page, total: usize, with_stored_code: Option<usize>, cases: &[Case]) {
    page.heading(format_args!(
        "{} that `{CURRENT_RULE}` selects and `{OLD_RULE}` does not",
        counted(total, "method")
    ));
    match with_stored_code.filter(|_| total > 0) {
        None => {}
        Some(0) => page.line("This cache stores code for none of them."),
        Some(count) if count == total => {
            page.line("This cache stores code for all of them, so none lost it here.")
        }
        Some(count) => page.line(format_args!("This cache stores code for {count} of them.")),
    }
    let cases = cases.iter().map(|case| {
        row![
            case.count,
            format!("tier {}", case.highest_top_level),
            format!("tier {}", case.highest_level),
            format!("{} code", case.loses),
            if case.is_reported { "(JDK-8368465)" } else { "" },
        ]
    });
    page.whole_table(
        [Right("methods"), Left("compiled at"), Left("inlined into"), Left("loses"), Left("")],
        cases,
    );
}

impl Report for DisqualifiedInProduction<'_> {
    const COLUMNS: Columns = &[
        "method",
        "had_to_compile",
        "production_levels",
        "highest_top_level",
        "highest_level",
        "bytecode_size",
    ];

    fn text(&self, page: &mut Page) {
        cases(page, self.total, self.with_stored_code, &self.cases);
        page.heading(format_args!(
            "Production compiled {} of them at the tier whose code they lose",
            self.had_to_compile
        ));
        let columns = [
            Left(""),
            Left("production"),
            Right("top"),
            Right("highest"),
            Right("bytes"),
            Left("method"),
        ];
        page.table(
            columns,
            &self.methods,
            |LostMethod { method, had_to_compile, production_levels }| {
                let tiers = Some(joined(production_levels.iter(), ",")).filter(|it| !it.is_empty());
                row![
                    if *had_to_compile { "*" } else { " " },
                    or_dash(tiers),
                    method.highest_top_level(),
                    method.highest_level(),
                    method.bytecode_size,
                    method.name
                ]
            },
        );
        page.gap();
        page.note("* marks those. production: the tiers at which that run compiled it.");
    }

    fn truncate(&mut self, rows: usize) {
        self.methods.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.methods.iter().try_for_each(
            |LostMethod { method, had_to_compile, production_levels }| {
                csv.row(&[
                    &method.name,
                    had_to_compile,
                    &joined(production_levels.iter(), " "),
                    &method.highest_top_level(),
                    &method.highest_level(),
                    &method.bytecode_size,
                ])
            },
        )
    }
}
