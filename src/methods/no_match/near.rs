//! Suggestions for a pattern that matches nothing.

use crate::training::Method;

const SUGGESTIONS: usize = 5;
const MIN_SIMILARITY: f64 = 0.7;
/// The end of a name tells it apart, and comparing costs the square of the length.
const COMPARED_CHARS: usize = 32;

/// Methods and classes whose names end nearly as `typed` does, or contain it.
pub(super) fn names<'t>(typed: &str, sorted: &'t [Method]) -> Vec<&'t str> {
    let normal = |name: &str| name.replace("::", ".").to_lowercase();
    let typed = normal(&typed.replace('*', ""));
    let typed = typed.trim_matches('.');
    let length = typed.chars().count().min(COMPARED_CHARS);
    if length == 0 {
        return Vec::new();
    }

    let mut methods: Vec<_> =
        sorted.iter().map(|method| method.name.without_descriptor()).collect();
    let mut classes: Vec<_> = sorted.iter().map(|method| method.name.class()).collect();
    methods.dedup();
    classes.dedup();
    let score = |name: &str| {
        let name = normal(name);
        let similarity = strsim::normalized_levenshtein(tail(typed, length), tail(&name, length));
        if name.contains(typed) { similarity.max(MIN_SIMILARITY) } else { similarity }
    };
    let scored = classes.into_iter().chain(methods).map(|name| (score(name), name));
    let mut near: Vec<_> = scored.filter(|&(score, _)| score >= MIN_SIMILARITY).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(SUGGESTIONS).map(|(_, name)| name).collect()
}

fn tail(text: &str, chars: usize) -> &str {
    &text[text.char_indices().rev().nth(chars - 1).map_or(0, |(at, _)| at)..]
}
