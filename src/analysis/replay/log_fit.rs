//! Whether a log is of the program that was trained.
//!
//! The JVM logs only the classes of its cache. A log from an earlier build of the program is
//! still of use, so a few strangers are allowed.

use foldhash::HashSet;

use crate::error::Result;
use crate::model::{ClassName, Loader, ProductionRun, Section, Training, is_telling};

/// Every class that the training data mentions as being in the cache. Some come more than once.
pub(crate) fn known_classes(training: &Training) -> impl Iterator<Item = (Loader, &str)> {
    let listed = training.classes.iter().map(|class| (class.loader, class.class.as_str()));
    let trained = training.methods.iter().map(|method| (method.loader, method.name.class()));
    let awaited = training.methods.iter().flat_map(|method| &method.dependencies);
    let awaited = awaited.flat_map(|(&loader, classes)| {
        classes.iter().map(ClassName::as_str).map(move |it| (loader, it))
    });
    listed.chain(trained).chain(awaited)
}

pub(crate) fn require_same_program(training: &Training, run: &ProductionRun) -> Result<()> {
    run.require_initialisations()?;
    let known: HashSet<_> = known_classes(training).map(|(_, class)| class).collect();
    let logged = run.classes_among(|class| known.contains(class));
    let (shared, strangers): (Vec<_>, Vec<_>) =
        logged.filter(|class| is_telling(class)).partition(|class| known.contains(class));

    // Without the list of classes, most of the program's own are strangers too.
    let is_foreign = if training.has_section(Section::Classes) {
        strangers.len() > shared.len()
    } else {
        shared.is_empty() && !training.is_narrowed()
    };
    match strangers.iter().min() {
        Some(example) if is_foreign => Err(run.of_another_program(example)),
        _ => Ok(()),
    }
}
