//! What several reports say of a run.

use super::run::Training;
use crate::output::{Printable, joined};

/// A sentence, if this is a snapshot of only some methods.
pub(crate) fn narrowing(training: &Training) -> Option<String> {
    let patterns = training.narrowed_to.iter().map(|patterns| patterns.join(", "));
    let patterns = joined(patterns, "; and of that, only ");
    training.is_narrowed().then(|| format!("This snapshot holds only {}.", Printable(&patterns)))
}
