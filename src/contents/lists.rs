//! The plain lists of what a cache holds: its classes and its strings.

use std::cmp::Reverse;

use serde::Serialize;

use crate::cache::{HeapString, StringOrigin, Strings};
use crate::training::{CachedClass, Contents};

/// What `aotscope classes` lists.
#[derive(Debug, Serialize)]
pub(crate) struct Classes<'c> {
    pub(crate) total: usize,
    pub(crate) bytes: u64,
    pub(crate) classes: Vec<&'c CachedClass>,
}

impl<'c> Classes<'c> {
    /// The classes that are wanted, biggest first.
    pub fn of(contents: &'c Contents, wanted: impl Fn(&CachedClass) -> bool) -> Self {
        let mut classes: Vec<_> = contents.classes.iter().filter(|class| wanted(class)).collect();
        classes.sort_by_key(|class| Reverse(class.bytes));
        Self { total: classes.len(), bytes: classes.iter().map(|class| class.bytes).sum(), classes }
    }
}

/// Some of a cache's strings, by origin and then by text.
#[derive(Debug)]
pub struct StringList<'a> {
    pub(crate) whole: &'a Strings,
    pub(crate) strings: Vec<&'a HeapString>,
    pub(crate) is_whole: bool,
}

impl<'a> StringList<'a> {
    /// What the training run left, and the paths of the machine that built the cache.
    pub fn given_away(strings: &'a Strings) -> Self {
        Self::of(strings, false)
    }

    /// Every string.
    pub fn all(strings: &'a Strings) -> Self {
        Self::of(strings, true)
    }

    fn of(whole: &'a Strings, is_whole: bool) -> Self {
        let is_given_away = |it| matches!(it, StringOrigin::Training | StringOrigin::Path);
        let mut strings: Vec<_> =
            whole.list.iter().filter(|it| is_whole || is_given_away(it.origin)).collect();
        strings.sort_unstable_by_key(|string| (string.origin, &string.text));
        Self { whole, strings, is_whole }
    }

    /// Its rows.
    pub fn strings(&self) -> &[&'a HeapString] {
        &self.strings
    }
}
