//! The words for `[[no_text]]`. They name the variable or the expression, and never the text.

use crate::model::{Search, SearchResult, Sought};
use crate::report::prose::listed;

fn name(sought: &Sought) -> String {
    match sought {
        Sought::Variable(name) => format!("the value of {name}"),
        Sought::Expression(typed) => format!("text matching `{typed}`"),
    }
}

pub(super) fn expected(searches: &[Search]) -> String {
    format!("the file is free of {}", listed(searches.iter().map(|it| name(&it.sought))))
}

pub(super) fn found(searches: &[Search]) -> String {
    let count = |is: fn(&SearchResult) -> bool| searches.iter().filter(|it| is(&it.result)).count();
    let found = count(|it| matches!(it, SearchResult::Found { .. }));
    let in_file = format!("{found} of {} in the file", searches.len());
    match searches.len() - found - count(|it| *it == SearchResult::Absent) {
        0 => in_file,
        unchecked => format!("{in_file}, and {unchecked} not checked"),
    }
}

/// `None` for a text that is absent.
pub(super) fn why(Search { sought, result }: &Search) -> Option<String> {
    let name = name(sought);
    Some(match result {
        SearchResult::Absent => return None,
        SearchResult::UnsetVariable => {
            format!("{name} was not checked, as the variable is not set")
        }
        SearchResult::EmptyVariable => format!("{name} was not checked, as the variable is empty"),
        SearchResult::Found { file_offset, region } => {
            let place = match region.as_deref() {
                Some("heap") => ", among the Java objects. `aotscope strings` lists their text",
                Some("rw" | "ro") => ", among the classes, the class path and the module options",
                _ => "",
            };
            format!("{name} is at byte {file_offset}{place}")
        }
    })
}
