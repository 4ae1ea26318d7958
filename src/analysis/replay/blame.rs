//! Tells a class that the training harness brought in from one that the JVM did.
//!
//! Training runs without a cache, so the JVM loads classes, links lambdas and writes the file with
//! Java code that production never runs. That leaves a few methods waiting even when the two runs
//! are the same, and nothing that the user does changes it.

use crate::model::training::{ClassName, Loader, Method};

const JVM_PACKAGES: [&str; 7] = [
    "jdk.internal.",
    "sun.",
    "java.lang.classfile.",
    "java.lang.constant.",
    "java.lang.invoke.",
    "java.lang.module.",
    "java.lang.reflect.",
];

/// Whether a class that production never initialised is to blame for keeping a method waiting.
pub(super) fn is_to_blame(waiting: &Method, loader: Loader, class: &ClassName) -> bool {
    loader.is_application()
        || waiting.loader.is_application()
            && !JVM_PACKAGES.iter().any(|package| class.as_str().starts_with(package))
}
