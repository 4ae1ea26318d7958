//! A row for each jar and module, and how far its methods got.

use std::cmp::Reverse;

use crate::own::OwnCode;
use crate::training::{ClassSource, Method, SourceKind, Sources, Training, has_reached_c2, is_hot};

/// One jar or module in a summary.
#[derive(Debug)]
pub(crate) struct SourceRow<'t> {
    pub(crate) source: &'t ClassSource,
    pub(crate) is_application: bool,
    pub(crate) trained_methods: usize,
    pub(crate) hot_methods: usize,
    pub(crate) methods_in_c2: usize,
}

impl<'t> SourceRow<'t> {
    /// How many of its classes the cache holds, without the hidden ones of lambdas.
    pub fn classes(&self) -> usize {
        self.source.named_classes()
    }
}

/// The jars with own code lead. Then come the rest of the application and the JDK, each by trained methods.
pub(super) fn rows<'t>(
    training: &Training,
    sources: &'t Sources,
    methods: &[&Method],
) -> Vec<SourceRow<'t>> {
    let empty = |source: &'t ClassSource| SourceRow {
        source,
        is_application: source.kind != SourceKind::Runtime,
        trained_methods: 0,
        hot_methods: 0,
        methods_in_c2: 0,
    };
    let mut rows: Vec<_> = sources.list.iter().map(empty).collect();
    let position_of = sources.finder();
    for &method in methods {
        if let Some(row) =
            position_of(&method.name, method.loader).map(|position| &mut rows[position])
        {
            row.is_application |= training.is_application_method(method);
            row.trained_methods += 1;
            row.hot_methods += usize::from(is_hot(method));
            row.methods_in_c2 += usize::from(has_reached_c2(method));
        }
    }
    let own = OwnCode::of(training);
    let is_own = |class| own.as_ref().is_some_and(|own| own.has_class(class));
    rows.sort_by_cached_key(|row| {
        Reverse((
            row.source.source.is_some() && row.source.known_classes().any(is_own),
            row.is_application,
            row.trained_methods,
            row.source.classes,
        ))
    });
    rows
}
