//! A prediction beside a precompiler's log.

use std::io;

use serde::{Serialize, Serializer};

use super::outcome::{history, rule_outcome};
use crate::output::Column::{Left, Right};
use crate::output::{BAD, Columns, Csv, GOOD, Page, Report, counted, listed, or_dash, row};
use crate::select::against::{Against, PassAgainst};
use crate::select::selection::Selection;
use crate::training::CodeLevel;

#[derive(Serialize)]
struct Pass<'a> {
    level: CodeLevel,
    predicted: Option<usize>,
    logged: Option<usize>,
    failed: Option<usize>,
    equal: bool,
    only_predicted: Vec<Odd<'a>>,
    only_logged: Vec<Odd<'a>>,
    out_of_order: Option<String>,
}

/// A method that only one side has.
#[derive(Serialize)]
struct Odd<'a> {
    method: &'a str,
    reason: String,
}

fn worded<'a>(pass: &PassAgainst<'a>) -> Pass<'a> {
    let only_predicted = pass.only_predicted.iter().map(|&(method, logged_at)| {
        let place = if logged_at.is_empty() {
            "in no pass".into()
        } else {
            format!("in another pass, at {}", listed(logged_at.iter()))
        };
        Odd {
            method: method.name(),
            reason: format!("{}; the log has it {place}", history(method)),
        }
    });
    let only_logged = pass.only_logged.iter().map(|&(name, record)| match record {
        Some((method, outcome)) => Odd {
            method: method.name(),
            reason: format!("{}; {}", history(method), rule_outcome(&outcome)),
        },
        None => Odd { method: name, reason: "it has no training record in this cache".into() },
    });
    Pass {
        level: pass.level,
        predicted: pass.predicted,
        logged: pass.logged.map(|it| it.total),
        failed: pass.logged.map(|it| it.failed),
        equal: pass.is_equal(),
        only_predicted: only_predicted.collect(),
        only_logged: only_logged.collect(),
        out_of_order: pass.out_of_order.map(|(ours, theirs)| {
            format!("the log has {} where the rule has {}", theirs.name(), ours.name())
        }),
    }
}

impl Serialize for Against<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            selection: &'a Selection<'a>,
            equal: bool,
            passes_in_order: bool,
            fitting_rules: &'a [&'a str],
            against: Vec<Pass<'a>>,
        }
        let json = Json {
            selection: &self.selection,
            equal: self.is_equal(),
            passes_in_order: self.are_passes_in_order,
            fitting_rules: &self.fitting_rules,
            against: self.passes.iter().map(worded).collect(),
        };
        json.serialize(serializer)
    }
}

impl Report for Against<'_> {
    const COLUMNS: Columns = &["pass", "level", "side", "method", "reason"];
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        let (rule, passes) = (&self.selection.rule, Vec::from_iter(self.passes.iter().map(worded)));
        let lists_methods =
            self.passes.iter().any(|it| it.logged.is_some_and(|it| it.methods.is_some()));
        let unlisted: usize =
            self.passes.iter().flat_map(|it| it.logged).map(|it| it.unlisted()).sum();
        match (self.is_equal(), &self.fitting_rules[..]) {
            (true, _) if unlisted > 0 => page.styled(
                GOOD,
                format_args!("The log has the totals of `{rule}`, and its order. It does not name {} that failed.", counted(unlisted, "method")),
            ),
            (true, _) if lists_methods => page.styled(
                GOOD,
                format_args!("The log equals `{rule}`, method for method and in order."),
            ),
            (true, _) => page.styled(GOOD, format_args!("The log has the totals of `{rule}`.")),
            (false, []) => page.styled(
                BAD,
                format_args!("The log differs from `{rule}`, and no built-in rule fits it."),
            ),
            (false, rules) => page.styled(
                BAD,
                format_args!(
                    "The log differs from `{rule}`. It fits {}.",
                    listed(rules.iter().map(|it| format!("`{it}`")))
                ),
            ),
        }
        let rows = (1..).zip(&passes).map(|(number, it)| {
            row![
                number,
                it.level.number(),
                or_dash(it.predicted),
                or_dash(it.logged),
                or_dash(it.failed),
                if it.equal { "" } else { "differs" }
            ]
        });
        page.whole_table(
            [
                Left("pass"),
                Left("level"),
                Right("predicted"),
                Right("logged"),
                Right("failed"),
                Left(""),
            ],
            rows,
        );
        if !self.are_passes_in_order {
            page.line("The log has its passes in another order.");
        }
        for (number, pass) in (1..).zip(&passes) {
            for (side, methods) in
                [("only predicted", &pass.only_predicted), ("only logged", &pass.only_logged)]
            {
                if !methods.is_empty() {
                    page.heading(format_args!(
                        "Pass {number}: {} {side}",
                        counted(methods.len(), "method")
                    ));
                    page.list(methods, |page, it| {
                        page.line(format_args!("{}: {}", it.method, it.reason))
                    });
                }
            }
            if let Some(place) = &pass.out_of_order {
                page.heading(format_args!("Pass {number}: another order"));
                page.line(format_args!("At the first difference, {place}"));
            }
        }
        if self.is_only_level_1 {
            page.gap();
            page.note("The log has only level 1, as under -XX:TieredStopAtLevel=1, so no other pass was compared.");
        }
        if !lists_methods {
            page.gap();
            page.note("It lists no methods. To compare those and their order, assemble with -Xlog:aot+compilation=debug.");
        }
    }

    /// Enough methods stay on each side that a cut list still counts as a difference.
    fn truncate(&mut self, rows: usize) {
        self.selection.truncate(rows);
        for pass in &mut self.passes {
            pass.only_predicted.truncate(rows.max(1 + pass.logged.map_or(0, |it| it.unlisted())));
            pass.only_logged.truncate(rows.max(1));
        }
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        for (number, pass) in (1..).zip(self.passes.iter().map(worded)) {
            for (side, methods) in
                [("only-predicted", &pass.only_predicted), ("only-logged", &pass.only_logged)]
            {
                methods.iter().try_for_each(|it| {
                    csv.row(&[&number, &pass.level.number(), &side, &it.method, &it.reason])
                })?;
            }
        }
        Ok(())
    }
}
