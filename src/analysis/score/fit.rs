//! Refuses a log by which a score would be wrong.

use foldhash::HashMap;

use crate::analysis::replay::{known_classes, require_same_program};
use crate::error::{BadLog, Error, Limit, Result};
use crate::model::{FIRST_CLASS, Loader, ProductionRun, Training, is_telling};

/// Production also compiles classes that training never loaded, so many strangers prove nothing.
const COMPILED_STRANGERS_PER_KNOWN: usize = 4;

pub(super) fn require(training: &Training, run: &ProductionRun) -> Result<()> {
    let refuse = |cause: Error| Err(cause.at(&run.name));
    if run.is_overfull {
        return refuse(Limit::LoggedNames.into());
    }
    if !run.shows_compiles() {
        return refuse(BadLog::NoCompiles.into());
    }
    if run.shows_initialisations() {
        return require_same_program(training, run);
    }
    let known: HashMap<_, _> =
        known_classes(training).map(|(loader, class)| (class, loader)).collect();
    let is_of_app = |class: &str| known.get(class) == Some(&Loader::App);
    // Without this cache, the JVM takes none of the application's classes from an archive.
    if run.loaded_elsewhere.contains_key(FIRST_CLASS)
        || run.loaded_elsewhere.keys().any(|it| is_of_app(it))
            && !run.loaded_from_cache.iter().any(|it| is_of_app(it))
    {
        return refuse(BadLog::CacheNotUsed.into());
    }
    let compiled = run.compiled.keys().filter_map(|method| Some(method.name.split_once("::")?.0));
    let (shared, strangers): (Vec<_>, Vec<_>) =
        compiled.filter(|class| is_telling(class)).partition(|class| known.contains_key(class));
    // A narrowed snapshot lacks most of the program's own classes.
    let is_foreign =
        strangers.len() > COMPILED_STRANGERS_PER_KNOWN * shared.len() && !training.is_narrowed();
    match strangers.iter().min() {
        Some(example) if is_foreign => Err(run.of_another_program(example)),
        _ => Ok(()),
    }
}
