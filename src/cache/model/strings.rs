//! The Java strings in a cache's archived heap.

use std::fmt;

use serde::Serialize;

/// The Java strings of a cache. They can hold secrets of the training run, so no snapshot or page has them.
#[derive(Debug, Clone, PartialEq)]
pub struct Strings {
    pub(crate) has_heap: bool,
    pub(crate) list: Vec<HeapString>,
}

/// One `java.lang.String`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct HeapString {
    pub(crate) text: Box<str>,
    pub(crate) origin: StringOrigin,
}

/// What explains a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StringOrigin {
    /// The training run interned it, and no cached class has it.
    Training,
    /// A path on the machine that built the cache.
    Path,
    /// The JDK made it while it set itself up.
    Jdk,
    /// A key or a value in the manifest of a jar.
    Manifest,
    /// A constant of a cached class or a part of one, or the name of a class, package or member.
    Class,
}

impl Strings {
    pub(crate) fn of_heap(list: Vec<HeapString>) -> Self {
        Self { has_heap: true, list }
    }

    pub(crate) fn without_heap() -> Self {
        Self { has_heap: false, list: Vec::new() }
    }

    /// How many have this origin.
    pub(crate) fn count(&self, origin: StringOrigin) -> usize {
        self.list.iter().filter(|string| string.origin == origin).count()
    }
}

impl HeapString {
    /// Its characters. Half of a surrogate pair reads as U+FFFD.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What explains it.
    pub fn origin(&self) -> StringOrigin {
        self.origin
    }
}

impl fmt::Display for StringOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
