//! Pieces that several sections share.

use std::fmt::Display;

use maud::{Markup, html};

use super::links::Rows;
use crate::error::Error;
use crate::output::{Printable, percent, plural};

pub(super) fn name(name: impl Display) -> Markup {
    html! { span.name { (Printable(&name.to_string())) } }
}

/// Its length is a share of the longest. The number always stands beside it.
pub(super) fn bar(kind: &str, value: u64, most: u64) -> Markup {
    html! { i.bar.(kind) style=(format!("width:{:.1}%", percent(value, most))) {} }
}

/// The first rows, and the others behind a summary that needs no script to open. The script sorts them as one.
pub(super) fn long_table<T>(
    titles: &Markup,
    items: &[T],
    first: usize,
    others: &str,
    row: impl Fn(&T) -> Markup,
) -> Markup {
    let (shown, rest) = items.split_at(items.len().min(first));
    let table = |items: &[T]| html! { table.rows { tr { (titles) } @for item in items { tr { (row(item)) } } } };
    html! {
        div.sortable {
            (table(shown))
            @if !rest.is_empty() { details { summary.more { (others) } (table(rest)) } }
        }
    }
}

/// The title of the first column, and those of columns of numbers.
pub(super) fn titles(first: &str, numbers: &[&str]) -> Markup {
    html! { th scope="col" { (first) } @for title in numbers { th.number scope="col" { (title) } } }
}

pub(super) fn not_shown(why: &Error) -> Markup {
    html! { p.why { "Not shown: " (with_code(&why.with_remedy())) "." } }
}

/// A number, and what it counts.
pub(super) fn tile(number: Markup, what: impl Display) -> Markup {
    html! { li { strong { (number) } " " span { (what) } } }
}

/// A count that leads to its rows, with the noun in the singular for one.
pub(super) fn counted_tile(rows: &Rows, count: usize, noun: &str, rest: &str) -> Markup {
    tile(rows.count(count), format_args!("{} {rest}", plural(count, noun)))
}

/// A cell with a size or a growth, which sorts by the number behind its text.
pub(super) fn amount(text: String, value: impl Display) -> Markup {
    html! { td.amount data-value=(value) { (text) } }
}

/// A sentence with commands between backticks.
pub(super) fn with_code(sentence: &str) -> Markup {
    html! { @for (index, part) in sentence.split('`').enumerate() { @if index % 2 == 1 { code { (Printable(part)) } } @else { (Printable(part)) } } }
}

/// Advice that names an option of the command. The drop page has boxes for those, and shows the other wording.
pub(super) fn advice(with_options: &str, with_boxes: &str) -> Markup {
    html! { span data-with-boxes=(with_boxes) { (with_code(with_options)) } }
}
