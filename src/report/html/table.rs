//! The method table: an empty frame, and the data that `page.js` fills it from.

use foldhash::HashMap;
use maud::{Markup, PreEscaped, html};
use serde::{Serialize, Serializer};

use crate::analysis::overview::{MethodRow, Overview};
use crate::analysis::replay::Policy;
use crate::report::prose::listed_up_to;
use crate::report::wording;

const AWAITED_SHOWN: usize = 5;
/// The script's name for each column, its title, and whether it holds numbers.
const COLUMNS: [(&str, &str, bool); 8] = [
    ("name", "Method", false),
    ("loader", "Loader", false),
    ("top", "Own tier", true),
    ("highest", "Highest", true),
    ("count", "Profiled count", true),
    ("bytes", "Bytes", true),
    ("current", "Current rule", false),
    ("old", "Old rule", false),
];

pub(super) fn section() -> Markup {
    html! {
        section.card #methods {
            h2 { "Methods" }
            div.controls {
                input #search type="search" aria-label="Search methods" placeholder="Search by name; * is a wildcard" spellcheck="false";
                label { input #only-application type="checkbox"; " application" }
                label { input #only-disqualified type="checkbox"; " disqualified" }
                span.note #shown role="status" {}
            }
            noscript { p { "The table needs JavaScript." } }
            div.scroll {
                table.list {
                    thead { tr {
                        @for (key, title, is_number) in COLUMNS {
                            th.number[is_number] scope="col" { button type="button" data-sort=(key) { (title) } }
                        }
                    } }
                    tbody #rows {}
                }
            }
            button #more type="button" hidden { "Show more" }
        }
    }
}

/// Most sentences are the same for thousands of methods, so a row holds their index.
#[derive(Default)]
struct Texts {
    list: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Texts {
    fn index(&mut self, text: String) -> usize {
        *self.indices.entry(text).or_insert_with_key(|text| {
            self.list.push(text.clone());
            self.list.len() - 1
        })
    }
}

#[derive(Serialize)]
struct Data<'a> {
    texts: &'a [String],
    rows: Vec<Row>,
}

/// The sentences and words of a row are indices into `Data::texts`.
struct Row {
    name: String,
    top: u8,
    highest: u8,
    count: u64,
    bytes: u16,
    is_disqualified: bool,
    is_application: bool,
    history: String,
    loader: usize,
    current_levels: usize,
    old_levels: usize,
    consequence: usize,
    the_bug: usize,
    in_production: usize,
    awaited: usize,
}

/// As an array in the order in which `page.js` unpacks it: keys would double the page's size.
impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let texts = [
            self.loader,
            self.current_levels,
            self.old_levels,
            self.consequence,
            self.the_bug,
            self.in_production,
            self.awaited,
        ];
        let marks = [self.is_disqualified, self.is_application].map(u8::from);
        (&self.name, self.top, self.highest, self.count, self.bytes, marks, &self.history, texts)
            .serialize(serializer)
    }
}

fn row(facts: &MethodRow<'_>, policy: Policy, texts: &mut Texts) -> Row {
    let MethodRow { method, is_disqualified, old_rule, current_rule, prediction, .. } = *facts;
    Row {
        name: method.name.to_string(),
        top: method.highest_top_level().number(),
        highest: method.highest_level().number(),
        count: method.profiled_count(),
        bytes: method.bytecode_size,
        is_disqualified,
        is_application: facts.is_application,
        history: wording::history(method),
        loader: texts.index(method.loader.to_string()),
        current_levels: texts.index(current_rule.levels.to_string()),
        old_levels: texts.index(old_rule.levels.to_string()),
        consequence: texts.index(wording::consequence(&[old_rule, current_rule])),
        the_bug: texts.index(if is_disqualified {
            wording::the_bug(method)
        } else {
            String::new()
        }),
        in_production: texts.index(wording::in_production(prediction, policy)),
        awaited: texts.index(listed_up_to(AWAITED_SHOWN, facts.waits_for.len(), &facts.waits_for)),
    }
}

pub(super) fn data(overview: &Overview<'_>) -> Markup {
    let mut texts = Texts::default();
    let rows = overview
        .methods
        .iter()
        .map(|facts| row(facts, Policy::of(overview.summary.training), &mut texts))
        .collect();
    let json = serde_json::to_string(&Data { texts: &texts.list, rows });
    // Inside a script element, only `<` can start markup.
    PreEscaped(json.expect("it holds only text and numbers").replace('<', r"\u003c"))
}
