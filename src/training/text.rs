//! What several reports say of a run.

use super::run::Training;
use super::stored_code::StoredCode;
use crate::output::{Printable, bytes, joined, listed};

/// A sentence, if this is a snapshot of only some methods.
pub(crate) fn narrowing(training: &Training) -> Option<String> {
    let patterns = training.narrowed_to.iter().map(|patterns| patterns.join(", "));
    let patterns = joined(patterns, "; and of that, only ");
    training.is_narrowed().then(|| format!("This snapshot holds only {}.", Printable(&patterns)))
}

/// Said wherever stored code is shown.
pub(crate) const FROM_THE_SOURCE: &str = "aotscope reads stored code as the source of JEP 544 describes it, and has not met a real file. \
    To help close that gap, send us what `aotscope layout CACHE` prints.";

/// `A4 (5.2 kB) and preload (6.0 kB, with barriers)`
pub(crate) fn stored_in_words(code: &[StoredCode]) -> String {
    listed(code.iter().map(|it| {
        let barriers = if it.barriers == Some(true) { ", with barriers" } else { "" };
        format!("{} ({}{barriers})", it.level, bytes(it.bytes.into()))
    }))
}
