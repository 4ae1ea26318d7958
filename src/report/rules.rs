use std::io;

use serde::Serialize;

use super::page::Column::Left;
use super::page::row;
use super::{Csv, List, Page, Report};
use crate::model::rule::Rule;

#[derive(Serialize)]
pub(crate) struct RuleList {
    pub rules: Vec<RuleText>,
}

/// A built-in rule, with its file.
#[derive(Serialize)]
pub(crate) struct RuleText {
    name: String,
    description: String,
    toml: &'static str,
}

impl RuleText {
    pub fn of(rule: &Rule, toml: &'static str) -> Self {
        Self { name: rule.name().to_owned(), description: rule.description.clone(), toml }
    }
}

impl Report for RuleList {
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        page.whole_table(
            [Left("rule"), Left("description")],
            self.rules.iter().map(|rule| row![rule.name, rule.description]),
        );
        page.gap();
        page.note("To start a rule of your own: aotscope rules top-level > mine.toml");
    }
}

impl List for RuleList {
    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        csv.titles(&["name", "description"])?;
        self.rules.iter().try_for_each(|rule| csv.row(&[&rule.name, &rule.description]))
    }
}
