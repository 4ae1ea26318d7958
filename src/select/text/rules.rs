use std::io;

use serde::Serialize;

use crate::output::Column::Left;
use crate::output::{Columns, Csv, Page, Report, row};
use crate::select::rule::{BUILT_IN, Rule};

/// The rules that are built in, each with its file.
#[derive(Debug, Serialize)]
pub(crate) struct BuiltInRules {
    rules: Vec<RuleText>,
}

#[derive(Debug, Serialize)]
struct RuleText {
    name: &'static str,
    description: String,
    toml: &'static str,
}

impl BuiltInRules {
    /// All of them.
    pub fn all() -> Self {
        let rules = BUILT_IN.iter().map(|&(name, toml)| RuleText {
            name,
            description: Rule::embedded(name).description,
            toml,
        });
        Self { rules: rules.collect() }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let rule = Self::all().rules.into_iter().find(|rule| rule.name == name)?;
        Some(Self { rules: vec![rule] })
    }
}

impl Report for BuiltInRules {
    const COLUMNS: Columns = &["name", "description"];
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        page.whole_table(
            [Left("rule"), Left("description")],
            self.rules.iter().map(|rule| row![rule.name, rule.description]),
        );
        page.gap();
        page.note("To start a rule of your own: aotscope rules top-level > mine.toml");
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.rules.iter().try_for_each(|rule| csv.row(&[&rule.name, &rule.description]))
    }
}
