//! The plain lists: training records, and stored inline sizes.

use std::cmp::Reverse;

use serde::Serialize;

use crate::training::{Filter, Method, MethodName, Training};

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
