//! Refuses logs and recordings that would give a wrong picture of this cache.

use foldhash::{HashMap, HashSet};

use super::cause::Causes;
use crate::analysis::own::OwnCode;
use crate::analysis::replay::known_classes;
use crate::error::{BadLog, BadRecording, Error, Limit, Result};
use crate::model::{
    FIRST_CLASS, Loader, ProductionRun, Recording, Training, is_generated, is_named_like_the_jdks,
    is_telling, outermost_class, package_of,
};

pub(super) fn require(run: &ProductionRun, causes: &Causes<'_>) -> Result<()> {
    let refuse = |cause: BadLog| Err(Error::new(cause).at(&run.name));
    if run.is_overfull {
        return Err(Error::new(Limit::LoggedNames).at(&run.name));
    }
    if run.shows_loads() && !run.loaded_from_cache.contains(FIRST_CLASS) {
        let is_whole = run.loaded_elsewhere.contains_key(FIRST_CLASS);
        return refuse(if is_whole { BadLog::CacheNotUsed } else { run.lack_of_start() });
    }

    // Whatever the JVM says that it took from a cache, or initialised in one, this cache should hold.
    let initialised = run.classes_among(|class| causes.cached.contains_key(class));
    let claimed = run.loaded_from_cache.iter().map(|class| &**class).chain(initialised);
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

/// Two services share most of their libraries, and a poor training lacks much of its own program.
/// So it takes both: no sample in a cached class of own code, and many in code that the cache knows nothing of.
pub(super) fn require_recorded_program(
    training: &Training,
    recording: &Recording,
    own: Option<&OwnCode<'_>>,
) -> Result<()> {
    /// A class that is on the stack of one sample in so many is on many.
    const ONE_IN: u64 = 10;
    let sources = training.sources.iter().flat_map(|sources| &sources.list);
    let by_training = known_classes(training);
    let by_training = by_training.filter(|&(loader, it)| training.is_application(loader, it));
    let in_jars = training.jars.list.iter().flat_map(|jar| &jar.classes).map(|it| it.as_str());
    let classes = sources.flat_map(|it| it.known_classes()).chain(by_training.map(|it| it.1));
    let classes: HashSet<_> = classes.chain(in_jars).collect();
    let is_ours = |class| classes.contains(class) && own.is_none_or(|own| own.has_class(class));
    if recording.methods.iter().any(|method| is_ours(method.name.class())) {
        return Ok(());
    }

    fn home(class: &str) -> &str {
        Some(package_of(class)).filter(|it| !it.is_empty()).unwrap_or(outermost_class(class))
    }
    let homes: HashSet<_> = classes.into_iter().map(home).collect();
    let mut below = HashMap::<_, u64>::default();
    for (&(_, through), &samples) in &recording.routes {
        *below.entry(recording.name_of(through)).or_default() += samples;
    }
    let strangers = below.into_iter().map(|(method, samples)| (samples, method.class()));
    let strangers = strangers.filter(|&(_, class)| {
        let is_of_jdk = is_named_like_the_jdks(class) && !class.starts_with("com.sun.tools.");
        !homes.contains(home(class)) && !is_of_jdk && !is_generated(class)
    });
    match strangers.max() {
        Some((samples, class)) if samples * ONE_IN >= recording.samples => {
            Err(Error::new(BadRecording::OtherProgram { class: class.into() }))
        }
        _ => Ok(()),
    }
}
