//! The words for `[[no_text]]`. They name the variable or the expression, and never the text.

use crate::check::search::result::{Place, Search, SearchResult, Sought};
use crate::output::listed;
use crate::system::ShippedCache;

fn name(sought: &Sought) -> String {
    match sought {
        Sought::Variable(name) => format!("the value of {name}"),
        Sought::Expression(typed) => format!("text matching `{typed}`"),
    }
}

pub(super) fn expected(searches: &[Search], caches: Option<usize>) -> String {
    let subject = match caches {
        None => "the file is".into(),
        Some(1) => "the only cache that it ships is".into(),
        Some(count) => format!("the {count} caches that it ships are"),
    };
    format!("{subject} free of {}", listed(searches.iter().map(|it| name(&it.sought))))
}

pub(super) fn found(searches: &[Search]) -> String {
    let checked = searches.iter().filter(|it| matches!(it.result, SearchResult::Found(_)));
    let found = checked.clone().filter(|it| !it.is_absent()).count();
    let in_file = format!("{found} of {} in the file", searches.len());
    match searches.len() - checked.count() {
        0 => in_file,
        unchecked => format!("{in_file}, and {unchecked} not checked"),
    }
}

/// Empty for a text that is absent.
pub(super) fn why(Search { sought, result }: &Search) -> Vec<String> {
    let name = name(sought);
    match result {
        SearchResult::UnsetVariable => {
            vec![format!("{name} was not checked, as the variable is not set")]
        }
        SearchResult::EmptyVariable => {
            vec![format!("{name} was not checked, as the variable is empty")]
        }
        SearchResult::Found(places) => {
            places.iter().map(|it| format!("{name} is at {}", place(it))).collect()
        }
    }
}

fn place(Place { cache, file_offset, region }: &Place) -> String {
    let cache = match cache {
        None => String::new(),
        Some(ShippedCache { path, covered_layer: None }) => format!(" of {path}"),
        Some(ShippedCache { path, covered_layer: Some(layer) }) => {
            format!(" of {path} in layer {layer}, which a later layer hides but does not remove")
        }
    };
    let region = match region.as_deref() {
        Some("heap") => ", among the Java objects. `aotscope strings` lists their text",
        Some("rw" | "ro") => ", among the classes, the class path and the module options",
        _ => "",
    };
    format!("byte {file_offset}{cache}{region}")
}
