//! The method table: an empty frame, and the data that `page.js` fills it from.

use std::io;

use foldhash::HashMap;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use crate::analysis::overview::Overview;
use crate::analysis::precompiler::is_disqualified;
use crate::analysis::replay::{self, Prediction};
use crate::model::training::Method;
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

/// In the order in which `page.js` unpacks it: name, top, highest, count, bytes, whether it is
/// disqualified, history, and the indices of its texts.
#[derive(Serialize)]
struct Row(String, u8, u8, u64, u16, u8, String, [usize; 7]);

pub(super) fn data(overview: &Overview<'_>) -> io::Result<Markup> {
    let [old, current] = &overview.rules;
    let mut texts = Texts::default();
    let mut row = |method: &Method| {
        let is_dropped = is_disqualified(method);
        let awaited = listed_up_to(
            AWAITED_SHOWN,
            replay::awaited(method).count(),
            replay::awaited(method).map(|(_, class)| class),
        );
        let own_texts = [
            method.loader.to_string(),
            current.levels(method).to_string(),
            old.levels(method).to_string(),
            wording::consequence(method, &overview.rules),
            if is_dropped { wording::the_bug(method) } else { String::new() },
            Prediction::of(method).describe().to_owned(),
            awaited,
        ];
        Row(
            method.name.to_string(),
            method.highest_top_level().number(),
            method.highest_level().number(),
            method.profiled_count(),
            method.bytecode_size,
            is_dropped.into(),
            wording::history(method),
            own_texts.map(|text| texts.index(text)),
        )
    };
    let rows = overview.methods.iter().map(|method| row(method)).collect();
    let json = serde_json::to_string(&Data { texts: &texts.list, rows })?;
    // Inside a script element, only `<` can start markup.
    Ok(PreEscaped(json.replace('<', r"\u003c")))
}
