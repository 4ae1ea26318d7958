//! Ranks what more training could add, by jar and by package.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::cause::{Cause, Missed, never_trained};
use crate::training::{Level, package_of};

/// What one jar, or one of its packages, lacks.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Gap<'a> {
    pub source: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<&'a str>,
    #[serde(rename = "application")]
    pub is_application: bool,
    #[serde(rename = "own")]
    pub is_own: bool,
    pub classes: usize,
    pub methods: usize,
    /// How many of those methods production took to C2.
    pub c2_methods: usize,
}

/// Returns the gaps by source and by package, and puts both lists in the order of their packages.
pub(super) fn rank<'a>(
    classes: &mut [Missed<'a>],
    methods: &mut [Missed<'a>],
) -> (Vec<Gap<'a>>, Vec<Gap<'a>>) {
    let by_source = gaps(classes, methods, |_| None);
    let by_package = gaps(classes, methods, |class| Some(package_of(class)));
    let ranks: BTreeMap<_, _> =
        by_package.iter().map(|gap| (gap.source.clone(), gap.package)).zip(0..).collect();
    for list in [classes, methods] {
        list.sort_by_cached_key(|it| {
            let rank = ranks
                .get(&(it.source.clone(), Some(package_of(it.class))))
                .filter(|_| it.cause == Cause::NeverTrained);
            (
                it.cause,
                !it.is_own,
                rank.copied().unwrap_or(usize::MAX),
                Reverse(it.compile.map(|(_, level)| level)),
                it.name,
                it.compile,
            )
        });
    }
    (by_source, by_package)
}

fn gaps<'a>(
    classes: &[Missed<'a>],
    methods: &[Missed<'a>],
    package: fn(&'a str) -> Option<&'a str>,
) -> Vec<Gap<'a>> {
    let mut gaps = BTreeMap::new();
    for missed in never_trained(classes).chain(never_trained(methods)) {
        let (source, package) = (missed.source.clone(), package(missed.class));
        let empty = Gap {
            source: source.clone(),
            package,
            is_application: false,
            is_own: false,
            classes: 0,
            methods: 0,
            c2_methods: 0,
        };
        let gap = gaps.entry((source, package)).or_insert(empty);
        gap.is_application |= missed.is_application;
        gap.is_own |= missed.is_own;
        match missed.compile {
            None => gap.classes += 1,
            Some((_, level)) => {
                gap.methods += 1;
                gap.c2_methods += usize::from(level == Level::C2);
            }
        }
    }
    let mut gaps: Vec<_> = gaps.into_values().collect();
    gaps.sort_by_key(|gap| Reverse((gap.is_own, gap.is_application, gap.classes + gap.methods)));
    gaps
}
