//! Tells a method without a training record from one that is not in the cache at all.

use foldhash::HashSet;

use crate::training::{Loader, MethodName, Pattern, Training, is_hidden, keeps_no_records};

#[derive(Debug, Clone, Copy)]
pub(crate) enum WhyUntrained {
    CustomLoaderDropped,
    HiddenClass,
    MethodHandles,
    TooBig,
    NotShown,
}

/// A method that is in the cache, and has no training record.
#[derive(Debug)]
pub(crate) struct UntrainedMethod {
    pub(crate) method: MethodName,
    pub(crate) loader: Loader,
    pub(crate) reason: WhyUntrained,
}

pub(super) fn matching(training: &Training, pattern: &Pattern) -> Vec<UntrainedMethod> {
    // In a narrowed snapshot, a missing record proves nothing.
    if training.is_narrowed() {
        return Vec::new();
    }
    let trained: HashSet<_> =
        training.methods.iter().map(|method| (&method.name, method.loader)).collect();
    let drops_custom_records = training.drops_custom_records();
    let mut untrained = Vec::new();
    for class in
        training.classes.iter().filter(|class| pattern.could_match_in(class.class.as_str()))
    {
        let reason = if class.loader == Loader::Custom && drops_custom_records {
            WhyUntrained::CustomLoaderDropped
        } else if is_hidden(class.class.as_str()) {
            WhyUntrained::HiddenClass
        } else if keeps_no_records(class.class.as_str()) {
            WhyUntrained::MethodHandles
        } else {
            WhyUntrained::NotShown
        };
        for selector in class.methods.iter().chain(&class.abstract_methods) {
            let method = MethodName::spelled(&[class.class.as_str(), "::", selector].concat());
            if pattern.matches(&method) && !trained.contains(&(&method, class.loader)) {
                let is_huge = class.huge_methods.contains(selector);
                let reason = if is_huge { WhyUntrained::TooBig } else { reason };
                untrained.push(UntrainedMethod { method, loader: class.loader, reason });
            }
        }
    }
    untrained
}
