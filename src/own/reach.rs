//! How much of the team's own code training reached.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::code::{Basis, OwnCode};
use crate::training::{ClassName, SourceKind, Training, outermost_class, package_of};

/// How much of the team's own code is in the cache, and has training records.
#[derive(Debug)]
pub(crate) struct Reach<'t> {
    pub(crate) own: OwnCode<'t>,
    pub(crate) total: Counts,
    pub(crate) packages: BTreeMap<&'t str, Counts>,
    /// In the jars, and not in the cache. Empty without the jars.
    pub(crate) untouched_classes: Vec<&'t str>,
    /// In the cache, with no record for any method of theirs or of a class inside them.
    pub(crate) classes_without_record: Vec<&'t str>,
    /// Those of `classes_without_record` that are no interface or annotation.
    pub(crate) untrained_classes: Vec<&'t str>,
    /// Some own code comes from a jar that was not found. A module of the JDK has no jar to find.
    pub(crate) lacks_jars: bool,
}

/// A count is `None` where the input does not show it.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Counts {
    pub classes: Option<usize>,
    pub classes_in_jars: Option<usize>,
    /// How many methods the classes in the cache declare.
    pub methods: Option<usize>,
    pub trained_methods: usize,
}

impl<'t> Reach<'t> {
    pub(crate) fn of(training: &'t Training) -> Option<Self> {
        let own = OwnCode::of(training)?;
        let declared = training.sources.as_ref().and_then(|sources| sources.declared());
        let cached: Option<BTreeMap<_, _>> =
            declared.map(|all| all.filter(|(class, _)| own.has_class(class)).collect());
        let in_jars = cached.as_ref().and_then(|cached| in_jars(training, &own, cached));
        let trained = training.methods.iter();
        let trained = trained.filter(|it| own.has_method(it) && training.is_application_method(it));
        let trained: Vec<_> = trained.map(|method| method.name.class()).collect();

        let none = Counts {
            classes: cached.as_ref().map(|_| 0),
            classes_in_jars: in_jars.as_ref().map(|_| 0),
            methods: cached.as_ref().map(|_| 0),
            trained_methods: 0,
        };
        let (mut total, mut packages) = (none, BTreeMap::new());
        let mut count = |class, add: &dyn Fn(&mut Counts)| {
            add(&mut total);
            add(packages.entry(package_of(class)).or_insert(none));
        };
        let raise = |count: &mut Option<usize>, by| *count = count.map(|it| it + by);
        for (&class, &methods) in cached.iter().flatten() {
            count(class, &|it| raise(&mut it.classes, 1));
            count(class, &|it| raise(&mut it.methods, methods as usize));
        }
        for &class in in_jars.iter().flatten() {
            count(class, &|it| raise(&mut it.classes_in_jars, 1));
        }
        for &class in &trained {
            count(class, &|it| it.trained_methods += 1);
        }

        let cached = cached.unwrap_or_default();
        let with_record: BTreeSet<_> = trained.into_iter().map(outermost_class).collect();
        let outermost: BTreeSet<_> = cached.keys().copied().map(outermost_class).collect();
        let sources = training.sources.as_ref();
        let interfaces = BTreeSet::from_iter(
            sources.into_iter().flat_map(|it| &it.interfaces).map(ClassName::as_str),
        );
        let without_record = Vec::from_iter(outermost.difference(&with_record).copied());
        let mut with_own = sources
            .into_iter()
            .flat_map(|it| &it.list)
            .filter(|it| it.known_classes().any(|class| own.has_class(class)))
            .peekable();
        let is_in_the_jdk =
            with_own.peek().is_some() && with_own.all(|it| it.kind == SourceKind::Runtime);
        Some(Self {
            untrained_classes: without_record
                .iter()
                .copied()
                .filter(|it| !interfaces.contains(it))
                .collect(),
            lacks_jars: in_jars.is_none() && !is_in_the_jdk,
            untouched_classes: in_jars
                .into_iter()
                .flatten()
                .filter(|it| !cached.contains_key(it))
                .collect(),
            classes_without_record: without_record,
            own,
            total,
            packages,
        })
    }

    /// Its packages of which the cache holds no class. Empty without the jars.
    pub fn untouched_packages(&self) -> impl Iterator<Item = &'t str> {
        self.packages.iter().filter(|(_, it)| it.classes == Some(0)).map(|(&package, _)| package)
    }
}

/// `None` unless the jars that are at hand can be taken to hold all of it.
fn in_jars<'t>(
    training: &'t Training,
    own: &OwnCode<'t>,
    cached: &BTreeMap<&'t str, u32>,
) -> Option<BTreeSet<&'t str>> {
    let jars = &training.jars;
    let is_at_hand = match own.basis {
        Basis::MainJar(main) | Basis::PartOfMainJar(main) => {
            jars.list.iter().any(|jar| jar.path == main.source)
        }
        _ => jars.is_complete,
    };
    let listed = jars.list.iter().flat_map(|jar| &jar.classes).map(ClassName::as_str);
    let mut classes: BTreeSet<_> = listed.filter(|class| own.has_class(class)).collect();
    (is_at_hand && !classes.is_empty()).then(|| {
        // A class that was made at run time is in the cache, and in no jar.
        classes.extend(cached.keys());
        classes
    })
}
