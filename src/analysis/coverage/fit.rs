//! Refuses logs that would give a wrong picture of this cache.

use super::cause::Causes;
use crate::analysis::replay::is_telling;
use crate::error::{BadLog, Error, Limit, Result, Unavailable};
use crate::model::{FIRST_CLASS, Loader, ProductionRun, Training};

pub(super) fn require(training: &Training, run: &ProductionRun, causes: &Causes<'_>) -> Result<()> {
    if training.is_narrowed() {
        return Err(Unavailable::NarrowedForCoverage.into());
    }
    let refuse = |cause: BadLog| Err(Error::new(cause).at(&run.name));
    if run.is_overfull {
        return Err(Error::new(Limit::LoggedNames).at(&run.name));
    }
    if run.shows_loads() && !run.loaded_from_cache.contains(FIRST_CLASS) {
        let is_whole = run.loaded_elsewhere.contains_key(FIRST_CLASS);
        return refuse(if is_whole { BadLog::CacheNotUsed } else { BadLog::NoStart });
    }

    // Whatever the JVM says that it took from a cache, or initialised in one, this cache should hold.
    let claimed = run.loaded_from_cache.iter().map(|class| &**class).chain(run.classes());
    let (known, strangers): (Vec<_>, Vec<_>) = claimed
        .filter(|class| is_telling(class))
        .partition(|class| causes.cached.contains_key(class));
    // Without this cache, the JVM takes the JDK's classes from its default archive, and none of the application's.
    let is_cached_for_app =
        |class: &str| causes.cached.get(class).is_some_and(|it| it.loader == Loader::App);
    if run.loaded_elsewhere.keys().any(|class| is_cached_for_app(class))
        && !run.loaded_from_cache.iter().any(|class| is_cached_for_app(class))
    {
        return refuse(BadLog::CacheNotUsed);
    }
    match strangers.iter().min() {
        Some(example) if strangers.len() > known.len() => Err(run.of_another_program(example)),
        _ => Ok(()),
    }
}
