//! What takes the space in a cache, and what grew since another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::own::OwnCode;
use crate::training::{
    CachedClass, CodeLevel, Contents, Group, Loader, StoredCode, Training, package_of,
    without_hidden_number,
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
    /// By class if the rows are, and otherwise by package.
    pub(crate) own: Option<(OwnCode<'c>, Vec<SizeRow<'c>>)>,
}

type CodeBytes = [u64; CodeLevel::ALL.len()];

/// The bytes of one group.
#[derive(Debug, Clone, Copy)]
pub struct SizeRow<'c> {
    pub(crate) group: Group<'c>,
    pub(crate) bytes: u64,
    pub(crate) baseline_bytes: u64,
    /// The part of its bytes that is compiled code, for the levels 1 to 5.
    pub(crate) code_bytes: CodeBytes,
    /// The jar that it is compared with, if that has another version or folder.
    pub(crate) baseline_name: Option<&'c str>,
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
            code_bytes: std::array::from_fn(|at| rows.iter().map(|row| row.code_bytes[at]).sum()),
            baseline_name: None,
        }
    }
}

impl<'c> Size<'c> {
    /// Groups a file's bytes. With a baseline, the rows that changed most come first.
    pub fn of(contents: &'c Contents, by: GroupBy, baseline: Option<&'c Contents>) -> Self {
        let mut rows = rows(contents, baseline, |side| parts(side, by, baseline.is_some()));
        if by == GroupBy::Source {
            join_versions(&mut rows);
        }
        Self { by, contents, baseline, rows, own: None }
    }

    /// Also shows what the team's own code takes, if that run tells which code it is.
    #[must_use]
    pub(crate) fn with_own_code_of(self, training: &'c Training) -> Self {
        let by = if self.by == GroupBy::Class { self.by } else { GroupBy::Package };
        let own = OwnCode::of(training).map(|own| {
            let rows = rows(self.contents, self.baseline, |side| {
                let classes = side.classes.iter().filter(|class| own.has_class(class.name()));
                classes
                    .map(|class| (group_of(class, by, false), class.bytes, &class.stored_code[..]))
                    .collect()
            });
            (own, rows)
        });
        Self { own, ..self }
    }

    /// With the bytes that could not be attributed, they add up to the file's size.
    pub fn rows(&self) -> &[SizeRow<'c>] {
        &self.rows
    }
}

/// Some bytes of a group, and the compiled code among them.
type Part<'c> = (Group<'c>, u64, &'c [StoredCode]);

fn rows<'c>(
    contents: &'c Contents,
    baseline: Option<&'c Contents>,
    parts_of: impl Fn(&'c Contents) -> Vec<Part<'c>>,
) -> Vec<SizeRow<'c>> {
    let mut rows = BTreeMap::new();
    let sides = [(contents, false)].into_iter().chain(baseline.map(|it| (it, true)));
    for (side, is_baseline) in sides {
        for (group, bytes, code) in parts_of(side) {
            let row = rows.entry(group).or_insert(SizeRow {
                group,
                bytes: 0,
                baseline_bytes: 0,
                code_bytes: CodeBytes::default(),
                baseline_name: None,
            });
            *if is_baseline { &mut row.baseline_bytes } else { &mut row.bytes } += bytes;
            for it in code.iter().filter(|_| !is_baseline) {
                row.code_bytes[it.level.index()] += u64::from(it.bytes);
            }
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    most_changed_first(&mut rows);
    rows
}

fn most_changed_first(rows: &mut [SizeRow<'_>]) {
    rows.sort_by_key(|row| Reverse((row.growth().unsigned_abs(), row.bytes)));
}

/// Makes one row of a jar that only the baseline has and its successor, if each is the only one of its library.
fn join_versions(rows: &mut Vec<SizeRow<'_>>) {
    let mut by_library = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (position, row) in rows.iter().enumerate() {
        if let Group::Named(jar) = row.group
            && let Some(library) = library_of(jar)
            && (row.bytes == 0 || row.baseline_bytes == 0)
        {
            by_library.entry(library).or_default()[usize::from(row.bytes > 0)]
                .push((position, jar));
        }
    }
    for [gone, added] in by_library.into_values() {
        if let (&[(old, old_name)], &[(new, _)]) = (&gone[..], &added[..]) {
            rows[new].baseline_bytes = std::mem::take(&mut rows[old].baseline_bytes);
            rows[new].baseline_name = Some(old_name);
        }
    }
    rows.retain(|row| {
        row.bytes > 0 || row.baseline_bytes > 0 || !matches!(row.group, Group::Named(_))
    });
    most_changed_first(rows);
}

/// `lib/h2-2.3.232.jar` is of `h2`. A version has a dot, which tells it from the `1` of `log4j-1-api`.
fn library_of(jar: &str) -> Option<&str> {
    let name = jar.rsplit(['/', '\\']).next()?.strip_suffix(".jar")?;
    let starts_version = |rest: &str| {
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        after_digits.len() < rest.len()
            && (after_digits.is_empty() || after_digits.starts_with('.'))
    };
    let mut dashes = name.match_indices('-').map(|(at, _)| at);
    Some(dashes.find(|&at| starts_version(&name[at + 1..])).map_or(name, |at| &name[..at]))
}

fn parts(contents: &Contents, by: GroupBy, is_compared: bool) -> Vec<Part<'_>> {
    if by == GroupBy::Kind {
        return contents
            .kinds
            .iter()
            .map(|(&kind, &bytes)| (Group::Kind(kind), bytes, &[][..]))
            .collect();
    }
    let classes = contents
        .classes
        .iter()
        .map(|it| (group_of(it, by, is_compared), it.bytes, &it.stored_code[..]));
    let shared =
        contents.shared.iter().map(|(&shared, &bytes)| (Group::Shared(shared), bytes, &[][..]));
    classes.chain(shared).collect()
}

fn group_of(class: &CachedClass, by: GroupBy, is_compared: bool) -> Group<'_> {
    const PACKAGE_PARTS: usize = 3;
    let (name, package) = (class.name(), package_of(class.name()));
    match by {
        // The jars may be at hand for only one of two files.
        GroupBy::Source
            if class.loader == Loader::Custom && (is_compared || class.source.is_none()) =>
        {
            let end = package.match_indices('.').nth(PACKAGE_PARTS - 1);
            Group::CustomLoaders(end.map_or(package, |(at, _)| &package[..at]))
        }
        GroupBy::Source => Group::of_source(class.source(), class.loader),
        GroupBy::Class if is_compared => Group::Named(without_hidden_number(name)),
        GroupBy::Class => Group::Named(name),
        GroupBy::Package | GroupBy::Kind => Group::of_package(package),
    }
}
