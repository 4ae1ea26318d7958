//! Small pieces of English for the sentences that reports carry.

use std::fmt::Display;

/// `1 method`, `2 methods`, `2 classes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", plural(count, noun))
}

pub(crate) fn plural(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{noun}{ending}")
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// As `listed`, ending with `and 7 more` past the first `most` items.
pub(crate) fn listed_up_to<T: Display>(
    most: usize,
    total: usize,
    items: impl IntoIterator<Item = T>,
) -> String {
    let more = (total > most).then(|| format!("{} more", total - most));
    listed(items.into_iter().take(most).map(|item| item.to_string()).chain(more))
}
