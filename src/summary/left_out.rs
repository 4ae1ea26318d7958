//! The jars of which the JVM caches nothing.

use foldhash::HashSet;

use crate::training::{ClassSource, Sign, Sources, Training};

pub(super) fn left_out_jars(training: &Training) -> impl Iterator<Item = &ClassSource> {
    training.sources.iter().flat_map(Sources::empty_jars).filter(|jar| jar.cannot_be_cached())
}

/// A jar that the JVM leaves out, if the file shows that training ran it.
pub(super) fn used_left_out_jar(training: &Training) -> Option<&ClassSource> {
    let sources = training.sources.as_ref()?;
    let called = HashSet::from_iter(&sources.called_but_absent);
    let has_no_class = training.declared_methods.is_some_and(|it| it.app == 0);
    left_out_jars(training).find(|jar| {
        let listed = training.jars.list.iter().find(|it| Some(&it.path) == jar.source.as_ref());
        let was_called = listed
            .map_or(!called.is_empty(), |jar| jar.classes.iter().any(|it| called.contains(it)));
        let is_all_there_is = has_no_class && sources.first_jar() == Some(jar);
        is_all_there_is || was_called || jar.signs.contains(&Sign::HoldsMainClass)
    })
}
