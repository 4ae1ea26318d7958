//! Tells a class that the training harness brought in from one that the JVM did.
//!
//! Training runs without a cache, so the JVM loads classes, links lambdas and writes the file with
//! Java code that production never runs. That leaves a few methods waiting even when the two runs
//! are the same, and nothing that the user does changes it.

use foldhash::HashSet;

use super::dependency::{Awaited, awaited};
use crate::training::{ClassName, Training};

const JVM_PACKAGES: [&str; 7] = [
    "jdk.internal.",
    "sun.",
    "java.lang.classfile.",
    "java.lang.constant.",
    "java.lang.invoke.",
    "java.lang.module.",
    "java.lang.reflect.",
];

/// One answer for each class, whichever method waits for it.
pub(crate) struct Blame<'t> {
    training: &'t Training,
    awaited_by_application: HashSet<&'t ClassName>,
}

impl<'t> Blame<'t> {
    pub fn of(training: &'t Training) -> Self {
        let methods =
            training.methods.iter().filter(|method| training.is_application_method(method));
        Self {
            training,
            awaited_by_application: methods.flat_map(awaited).map(|it| it.class).collect(),
        }
    }

    /// Whether a class that production never initialised is the user's concern.
    pub(super) fn falls_on(&self, Awaited { loader, class }: Awaited<'_>) -> bool {
        self.training.is_application(loader, class.as_str())
            || self.awaited_by_application.contains(class)
                && !JVM_PACKAGES.iter().any(|package| class.as_str().starts_with(package))
    }
}
