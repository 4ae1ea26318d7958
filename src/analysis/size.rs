//! What takes the space in a cache, and what grew since another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{
    CachedClass, Contents, Loader, ObjectKind, Shared, package_of, without_hidden_number,
};

/// What the rows of a [`Size`] are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupBy {
    /// Jars and modules.
    Source,
    /// Packages.
    Package,
    /// Classes.
    Class,
    /// Kinds of object, as the JVM's own map names them.
    Kind,
}

/// A file's bytes, row by row. It serializes as `aotscope size` prints it.
#[derive(Debug)]
pub struct Size<'c> {
    pub(crate) by: GroupBy,
    pub(crate) contents: &'c Contents,
    pub(crate) baseline: Option<&'c Contents>,
    pub(crate) rows: Vec<SizeRow<'c>>,
}

/// The bytes of one group.
#[derive(Debug, Clone, Copy)]
pub struct SizeRow<'c> {
    pub(crate) group: Group<'c>,
    pub(crate) bytes: u64,
    pub(crate) baseline_bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Group<'c> {
    Named(&'c str),
    UnnamedPackage,
    CustomLoaders,
    /// The JDK's classes, in a file without the module graph.
    UnknownModules,
    Kind(ObjectKind),
    Shared(Shared),
    /// So many rows, counted as one.
    Others(usize),
}

impl<'c> Group<'c> {
    pub fn of_source(source: Option<&'c str>, loader: Loader) -> Self {
        source.map_or(
            if loader == Loader::Custom { Self::CustomLoaders } else { Self::UnknownModules },
            Self::Named,
        )
    }

    pub fn of_package(package: &'c str) -> Self {
        if package.is_empty() { Self::UnnamedPackage } else { Self::Named(package) }
    }
}

impl SizeRow<'_> {
    /// Its bytes in the cache.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many more they are than in the baseline. Without one, all of them.
    pub fn growth(&self) -> i64 {
        self.bytes.wrapping_sub(self.baseline_bytes).cast_signed()
    }

    /// One row for several.
    pub(crate) fn folded(rows: &[Self]) -> Self {
        Self {
            group: Group::Others(rows.len()),
            bytes: rows.iter().map(|row| row.bytes).sum(),
            baseline_bytes: rows.iter().map(|row| row.baseline_bytes).sum(),
        }
    }
}

impl<'c> Size<'c> {
    /// Groups a file's bytes. With a baseline, the rows that changed most come first.
    pub fn of(contents: &'c Contents, by: GroupBy, baseline: Option<&'c Contents>) -> Self {
        let mut rows = BTreeMap::new();
        let sides = [(contents, false)].into_iter().chain(baseline.map(|it| (it, true)));
        for (side, is_baseline) in sides {
            for (group, bytes) in parts(side, by, baseline.is_some()) {
                let row =
                    rows.entry(group).or_insert(SizeRow { group, bytes: 0, baseline_bytes: 0 });
                *if is_baseline { &mut row.baseline_bytes } else { &mut row.bytes } += bytes;
            }
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_key(|row| Reverse((row.growth().unsigned_abs(), row.bytes)));
        Self { by, contents, baseline, rows }
    }

    /// With the [unattributed](Contents::unattributed) bytes, they add up to the file's size.
    pub fn rows(&self) -> &[SizeRow<'c>] {
        &self.rows
    }
}

fn parts(contents: &Contents, by: GroupBy, is_compared: bool) -> Vec<(Group<'_>, u64)> {
    let group_of: fn(&CachedClass) -> Group<'_> = match by {
        GroupBy::Kind => {
            return contents
                .kinds
                .iter()
                .map(|(&kind, &bytes)| (Group::Kind(kind), bytes))
                .collect();
        }
        GroupBy::Source => |class| Group::of_source(class.source(), class.loader),
        GroupBy::Package => |class| Group::of_package(package_of(class.name())),
        GroupBy::Class if is_compared => |class| Group::Named(without_hidden_number(class.name())),
        GroupBy::Class => |class| Group::Named(class.name()),
    };
    let shared = contents.shared.iter().map(|(&shared, &bytes)| (Group::Shared(shared), bytes));
    contents.classes.iter().map(|class| (group_of(class), class.bytes)).chain(shared).collect()
}
