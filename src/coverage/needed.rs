//! Which of the classes that came from the cache production needed.
//!
//! A JVM loads all the linked classes of a cache at its start, so the log of loads names each of
//! them. It initialises a class only when the program uses it.

use foldhash::{HashMap, HashSet};

use super::cause::Causes;
use crate::production::ProductionRun;
use crate::training::{Loader, Training, is_hidden};

/// `None` if the logs cannot show it. It errs on the low side: a JVM without a cache also loads some
/// classes that it never initialises, to verify others.
pub(super) fn from_cache<'a>(
    training: &'a Training,
    run: &'a ProductionRun,
    causes: &Causes<'a>,
) -> Option<HashSet<&'a str>> {
    let loaded = run.loaded_from_cache.iter().map(|class| &**class);
    // The cache initialises all its hidden classes.
    let loaded = loaded.filter(|class| !is_hidden(class));
    if !training.has_linked_classes() {
        return Some(loaded.collect());
    }
    if !run.shows_initialisations() {
        return None;
    }
    let is_on_demand =
        |class| causes.cached.get(class).is_some_and(|it| it.loader == Loader::Custom);
    let mut waiting: Vec<_> =
        loaded.filter(|&class| run.certainly_initialised(class) || is_on_demand(class)).collect();

    // A class needs its interfaces, and does not initialise them.
    let classes: HashMap<_, _> =
        training.classes.iter().map(|it| (it.class.as_str(), it)).collect();
    let mut needed = HashSet::default();
    while let Some(name) = waiting.pop() {
        if run.loaded_from_cache.contains(name) && needed.insert(name) {
            let class = classes.get(name).into_iter();
            let supertypes = class.flat_map(|it| it.extends.iter().chain(&it.implements));
            waiting.extend(supertypes.map(|it| it.as_str()));
        }
    }
    Some(needed)
}
