//! The one check that a log or a recording is of a run of this cache's program.

use foldhash::{HashMap, HashSet};

use super::error::{BadLog, BadRecording};
use super::method::LoggedMethod;
use super::recording::samples::Recording;
use super::run::{FIRST_CLASS, ProductionRun};
use crate::error::{Error, Result};
use crate::own::OwnCode;
use crate::training::{
    Loader, Section, Training, is_generated, is_named_like_the_jdks, is_telling, outermost_class,
    package_of,
};

/// Production also compiles packages that training never loaded, so many strangers prove nothing.
const COMPILED_STRANGERS_PER_KNOWN: usize = 4;
/// Nor do a few methods, which is all that a short run of an untrained path compiles.
const FEWEST_COMPILED_STRANGERS: usize = 10;

/// A log of an earlier build of the program is still of use, so some classes may be unknown to the cache.
pub(crate) fn require_log(training: &Training, run: &ProductionRun) -> Result<()> {
    let refuse = |cause: BadLog| Err(Error::new(cause).at(&run.name));
    // Only with a cache that has no training data does one run report its first classes twice.
    if run.repeats_its_start && training.origin.untrained.is_none() {
        return refuse(BadLog::TwoRuns);
    }
    if run.shows_loads() && !run.loaded_from_cache.contains(FIRST_CLASS) {
        let is_whole = run.loaded_elsewhere.contains_key(FIRST_CLASS);
        return refuse(if is_whole { BadLog::CacheNotUsed } else { run.lack_of_start() });
    }
    let listed =
        training.contents.iter().flat_map(|it| &it.classes).map(|it| (it.loader, it.name()));
    let cached: HashMap<_, _> =
        training.known_classes().chain(listed).map(|(loader, class)| (class, loader)).collect();
    // Without this cache, the JVM takes the JDK's classes from its default archive, and none of the application's.
    let is_of_app = |class: &str| cached.get(class) == Some(&Loader::App);
    if run.loaded_elsewhere.keys().any(|it| is_of_app(it))
        && !run.loaded_from_cache.iter().any(|it| is_of_app(it))
    {
        return refuse(BadLog::CacheNotUsed);
    }
    stranger_in(run, training, &cached).map_or(Ok(()), |class| Err(run.of_another_program(class)))
}

/// A class that the cache lacks, if the log has so many of them that it is of another program.
fn stranger_in<'r>(
    run: &'r ProductionRun,
    training: &Training,
    cached: &HashMap<&str, Loader>,
) -> Option<&'r str> {
    // Whatever the JVM says that it took from a cache, or initialised in one, this cache should hold.
    let initialised = run.classes_among(|class| cached.contains_key(class));
    let claimed = run.loaded_from_cache.iter().map(|class| &**class).chain(initialised);
    let (mut known, mut strangers): (Vec<_>, Vec<_>) =
        claimed.filter(|class| is_telling(class)).partition(|class| cached.contains_key(class));
    let lists_every_class = training.has_section(Section::Classes) || training.contents.is_some();

    // A narrowed snapshot lacks most of the program's own classes.
    let is_foreign = if known.is_empty() && strangers.is_empty() {
        let homes: HashSet<_> = cached.keys().map(|class| home(class)).collect();
        let compiled = run.compiled.keys().map(LoggedMethod::class);
        (known, strangers) = compiled
            .filter(|class| is_telling(class))
            .partition(|class| homes.contains(home(class)));
        // The log of loads agrees with a cache that was trained without the application.
        let is_of_bare_jvm = run.shows_loads() && !cached.values().any(|&it| it == Loader::App);
        strangers.len() > COMPILED_STRANGERS_PER_KNOWN * known.len()
            && !is_of_bare_jvm
            && strangers.len() >= FEWEST_COMPILED_STRANGERS
            && !training.is_narrowed()
    } else if lists_every_class {
        strangers.len() > known.len()
    } else {
        known.is_empty() && !training.is_narrowed()
    };
    strangers.into_iter().min().filter(|_| is_foreign)
}

/// Its package, or without one its outermost class.
fn home(class: &str) -> &str {
    Some(package_of(class)).filter(|it| !it.is_empty()).unwrap_or(outermost_class(class))
}

/// Each of its files is checked on its own, since a good one would hide another in their sum.
pub(crate) fn require_recording(
    training: &Training,
    recording: &Recording,
    own: Option<&OwnCode<'_>>,
) -> Result<()> {
    let files =
        if recording.files.is_empty() { std::slice::from_ref(recording) } else { &recording.files };
    files.iter().try_for_each(|file| {
        require_recorded_program(training, file, own).map_err(|error| error.at(&file.name))
    })
}

/// Two services share most of their libraries, and a poor training lacks much of its own program.
/// So it takes both: no sample in a cached class of own code, and many in code that the cache knows nothing of.
fn require_recorded_program(
    training: &Training,
    recording: &Recording,
    own: Option<&OwnCode<'_>>,
) -> Result<()> {
    /// A class that is on the stack of one sample in so many is on many.
    const ONE_IN: u64 = 10;
    let sources = training.sources.iter().flat_map(|sources| &sources.list);
    let by_training = training.known_classes();
    let by_training = by_training.filter(|&(loader, it)| training.is_application(loader, it));
    let in_jars = training.jars.list.iter().flat_map(|jar| &jar.classes).map(|it| it.as_str());
    let classes = sources.flat_map(|it| it.known_classes()).chain(by_training.map(|it| it.1));
    let classes: HashSet<_> = classes.chain(in_jars).collect();
    // Mistyped own code matches no class, and then says nothing about the recording.
    let own = own.filter(|own| classes.iter().any(|class| own.has_class(class)));
    let is_ours = |class| classes.contains(class) && own.is_none_or(|own| own.has_class(class));
    if recording.methods.iter().any(|method| is_ours(method.name.class())) {
        return Ok(());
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
