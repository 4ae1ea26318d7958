//! Tells a method without a training record from one that is not in the cache at all.

use foldhash::HashSet;
use serde::Serialize;

use crate::model::pattern::Pattern;
use crate::model::training::{Loader, MethodName, Section, Training};

#[derive(Debug, Serialize)]
pub(crate) struct Untrained {
    pub method: MethodName,
    pub loader: Loader,
    pub reason: &'static str,
}

pub(super) fn matching(training: &Training, pattern: &Pattern) -> Vec<Untrained> {
    // In a narrowed snapshot, a missing record proves nothing.
    if !training.narrowed_to.is_empty() {
        return Vec::new();
    }
    let trained: HashSet<_> =
        training.methods.iter().map(|method| (&method.name, method.loader)).collect();
    let could_match_in = pattern.could_match_in();
    let drops_custom_records = training.drops_custom_records();
    let mut untrained = Vec::new();
    for class in training.classes.iter().filter(|class| could_match_in(class.class.as_str())) {
        let reason = if class.loader == Loader::Custom && drops_custom_records {
            "this JDK drops the records of custom loaders"
        } else {
            "never compiled, inlined or considered"
        };
        for selector in class.methods.iter().chain(&class.abstract_methods) {
            let method = MethodName::spelled(&[class.class.as_str(), "::", selector].concat());
            if pattern.matches(&method) && !trained.contains(&(&method, class.loader)) {
                untrained.push(Untrained { method, loader: class.loader, reason });
            }
        }
    }
    untrained
}

pub(super) fn why_nothing_matches(training: &Training, pattern: &Pattern) -> String {
    if !training.narrowed_to.is_empty() {
        return pattern.no_match(training);
    }
    let names_class = pattern.names_class();
    let cause = if !training.sections.contains(&Section::Classes) {
        "Only the cache, or a snapshot with the section `classes`, can tell whether its class is in the cache.".into()
    } else if let Some(class) =
        training.classes.iter().find(|class| names_class(class.class.as_str()))
    {
        format!("The class {} is in the cache, but declares no such method.", class.class)
    } else {
        "Its class is not in the cache: the training run never loaded it, or the JVM left it out \
         (-Xlog:aot says why)."
            .into()
    };
    format!(
        "{pattern} matches no method with a training record. {cause}{}",
        pattern.near_names(training)
    )
}
