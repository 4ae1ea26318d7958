use std::collections::BTreeMap;
use std::io;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::wording::{in_production, missing_class};
use super::{LogTally, Replay};
use crate::output::Column::{Left, Right};
use crate::output::{
    Columns, Csv, DOUBTFUL, GOOD, Page, Report, counted, joined, listed_up_to, or_dash, or_empty,
    row,
};

const ROWS_SHOWN: usize = 5;

impl Report for Replay<'_> {
    const COLUMNS: Columns = &[
        "method",
        "loader",
        "profiled_count",
        "first_level",
        "early_c2",
        "waits_for",
        "skips_tier_3",
    ];

    fn text(&self, page: &mut Page) {
        self.policy.warning().iter().for_each(|warning| page.styled(DOUBTFUL, warning));
        page.with_few_rows(ROWS_SHOWN, |page| match &self.log {
            None => self.predicted(page),
            Some(tally) => self.observed(page, tally),
        });
    }

    fn truncate(&mut self, rows: usize) {
        self.classes.truncate(rows);
        self.methods.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.methods.iter().try_for_each(|it| {
            let first_level = or_empty(it.prediction.first_level);
            csv.row(&[
                &it.method,
                &it.loader,
                &it.profiled_count,
                &first_level,
                &it.prediction.early_c2,
                &joined(&it.waits_for, " "),
                &it.prediction.skips_tier_3,
            ])
        })
    }
}

impl Replay<'_> {
    fn predicted(&self, page: &mut Page) {
        page.heading(match self.policy.is_eager {
            true => "What this JDK does with each method",
            false => "What an ordinary JDK does with each method once production runs it",
        });
        let mut counts = BTreeMap::new();
        for prediction in self.methods.iter().map(|method| method.prediction) {
            *counts
                .entry((
                    !prediction.early_c2,
                    prediction.first_level.is_none(),
                    in_production(prediction, self.policy),
                ))
                .or_insert(0) += 1;
        }
        page.whole_table(
            [Right("methods"), Left("")],
            counts.iter().map(|((.., text), count)| row![count, text]),
        );

        if !self.classes.is_empty() {
            page.heading("Classes that early C2 compiles wait for, the application's first");
            self.class_table(page);
            page.note(missing_class(self.policy.missing_class));
        }

        page.heading("Methods, hottest first");
        let columns = [
            Right("first tier"),
            Left("early C2"),
            Right("classes awaited"),
            Right("count"),
            Left("loads").only_if(self.methods.iter().any(|it| !it.prediction.loads.is_empty())),
            Left("method"),
        ];
        page.table(columns, &self.methods, |method| {
            let early_c2 = if method.prediction.early_c2 { "yes" } else { "no" };
            row![
                or_dash(method.prediction.first_level),
                early_c2,
                method.waits_for.len(),
                method.profiled_count,
                method.prediction.loads,
                method.method
            ]
        });
    }

    fn observed(&self, page: &mut Page, tally: &LogTally<'_>) {
        page.heading("The methods that are due an early C2 compile, in this production run");
        let rows = [
            row![
                tally.released,
                "had every awaited class initialised. `aotscope coverage` tells whether C2 compiled them"
            ],
            row![tally.waiting, "lacked one of the classes below"],
            row![
                tally.held_by_jvm,
                "lacked only JDK classes that a JVM without a cache uses for its own work"
            ],
            row![tally.never_run, "never ran: the method's own class was not initialised"],
        ];
        page.whole_table([Right(""), Left("")], rows.into_iter().filter(|[count, _]| count != "0"));
        if !tally.jvm_classes.is_empty() && !page.is_short() {
            page.gap();
            page.note(
                "Those JDK classes, which concern you only if your training harness uses one:",
            );
            page.indented(|page| {
                page.list(&Vec::from_iter(&tally.jvm_classes), |page, class| page.note(class))
            });
        }
        page.gap();
        if self.methods.is_empty() {
            return page
                .styled(GOOD, "No class of the application, or that it waits for, was missing.");
        }

        page.heading(format_args!(
            "{} that training initialised and production did not",
            counted(self.classes.len(), "class")
        ));
        self.class_table(page);
        page.line(missing_class(self.policy.missing_class));
        page.heading("The methods that lacked one, hottest first");
        page.list(&self.methods, |page, method| {
            page.line(method.method);
            page.note(format_args!(
                "  lacked {}",
                listed_up_to(5, method.waits_for.len(), &method.waits_for)
            ));
        });
    }

    fn class_table(&self, page: &mut Page) {
        page.table([Right("waiting"), Left("loader"), Left("class")], &self.classes, |class| {
            row![class.waiting_methods, class.loader, class.class]
        });
    }
}

impl Serialize for Replay<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Replay", 6)?;
        json.serialize_field("missing_class_effect", &self.policy.missing_class)?;
        json.serialize_field("delays_profiling", &self.policy.delays_profiling)?;
        if self.policy.is_eager {
            json.serialize_field("compiles_eagerly", &true)?;
        }
        json.serialize_field("warning", &self.policy.warning())?;
        json.serialize_field("log", &self.log)?;
        json.serialize_field("classes", &self.classes)?;
        json.serialize_field("methods", &self.methods)?;
        json.end()
    }
}
