//! The plain lists: training records, classes, and stored inline sizes.

use std::cmp::Reverse;

use serde::Serialize;

use crate::model::{
    CachedClass, Contents, Filter, HeapString, Method, MethodName, StringOrigin, Strings, Training,
};

/// What `aotscope methods` lists.
#[derive(Debug, Serialize)]
pub(crate) struct Methods<'t> {
    pub(crate) total: usize,
    pub(crate) methods: Vec<&'t Method>,
}

impl<'t> Methods<'t> {
    /// The methods that are wanted, hottest first.
    pub fn of(training: &'t Training, wanted: impl Fn(&Method) -> bool) -> Self {
        let mut methods: Vec<_> = training.methods.iter().filter(|method| wanted(method)).collect();
        methods.sort_by_cached_key(|method| method.hottest_first());
        Self { total: methods.len(), methods }
    }
}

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

/// What `aotscope inline-sizes` lists.
#[derive(Debug, Serialize)]
pub(crate) struct InlineSizes<'t> {
    pub(crate) total: usize,
    pub(crate) sizes: Vec<SeenSize<'t>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct SeenSize<'t> {
    pub caller: &'t MethodName,
    pub callee: Option<&'t MethodName>,
    pub size: u32,
}

impl<'t> InlineSizes<'t> {
    /// Biggest first. The filter admits an entry by its caller or its callee.
    pub fn of(training: &'t Training, filter: &Filter) -> Self {
        let mut sizes = Vec::new();
        for method in training.methods.iter().filter(|method| !method.inline_sizes.is_empty()) {
            let by_caller = filter.admits(&method.name);
            let admitted = method.inline_sizes.iter().filter(|entry| {
                by_caller || entry.callee.as_ref().is_some_and(|callee| filter.admits(callee))
            });
            sizes.extend(admitted.map(|entry| SeenSize {
                caller: &method.name,
                callee: entry.callee.as_ref(),
                size: entry.size,
            }));
        }
        sizes.sort_by_key(|entry| Reverse(entry.size));
        Self { total: sizes.len(), sizes }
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
