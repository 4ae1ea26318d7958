//! The training data of one run, and the errors for what it lacks.

use std::collections::BTreeSet;

use super::availability::{Fact, Origin, Part};
use super::class::{Class, DeclaredMethods, Loader};
use super::contents::Contents;
use super::error::Unavailable;
use super::jars::Jars;
use super::jvm;
use super::method::Method;
use super::name::{ClassName, MethodName};
use super::order::{Unsorted, in_order};
use super::pattern::Filter;
use super::section::{Section, Sections};
use super::sources::Sources;
use super::stored_code::Precompiler;
use super::untrained::{Untrained, UntrainedSection};
use crate::error::{Error, Result};

/// The training data of one run.
#[derive(Debug, Clone, PartialEq)]
pub struct Training {
    pub(crate) jvm: Option<String>,
    /// The optional parts that were decoded. The others are empty, which says nothing about the run.
    pub(crate) sections: Sections,
    /// The patterns that a snapshot was narrowed to, for each time that it was.
    pub(crate) narrowed_to: Vec<Vec<String>>,
    /// Unknown unless this is a whole run.
    pub(crate) declared_methods: Option<DeclaredMethods>,
    pub(crate) methods: Vec<Method>,
    pub(crate) precompiler: Precompiler,
    /// The precompiler selects from the records, so this is empty unless it breaks its rule.
    pub(crate) compiled_without_record: Vec<Method>,
    pub(crate) classes: Vec<Class>,
    /// The classes from `-Xbootclasspath/a`, which are the application's although the boot loader has them.
    pub(crate) boot_path_classes: BTreeSet<ClassName>,
    pub(crate) sources: Option<Sources>,
    pub(crate) contents: Option<Contents>,
    /// How many strings the training run left in the cache, if that is known.
    pub(crate) training_strings: Option<usize>,
    /// The team's own code, if the user has named it.
    pub(crate) named_own: Filter,
    pub(crate) jars: Jars,
    pub(crate) unavailable: BTreeSet<Fact>,
    pub(crate) origin: Origin,
}

impl Training {
    /// A run without any method.
    pub(crate) fn empty() -> Self {
        Self {
            jvm: None,
            sections: Sections::new(),
            narrowed_to: Vec::new(),
            declared_methods: None,
            methods: Vec::new(),
            precompiler: Precompiler::Absent,
            compiled_without_record: Vec::new(),
            classes: Vec::new(),
            boot_path_classes: BTreeSet::new(),
            sources: None,
            contents: None,
            training_strings: None,
            named_own: Filter::default(),
            jars: Jars::default(),
            unavailable: BTreeSet::new(),
            origin: Origin::default(),
        }
    }

    pub(crate) fn untrained(why: Untrained) -> Self {
        Self { origin: Origin { untrained: Some(why), ..Origin::default() }, ..Self::empty() }
    }

    /// The JVM that wrote the cache, in its own words. A hand-written snapshot may name none.
    pub fn jvm(&self) -> Option<&str> {
        self.jvm.as_deref()
    }

    /// Every method that has a training record, by name.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The classes and their bytes. `None` without [`Section::Contents`].
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.as_ref()
    }

    /// Says which classes are the team's own. Without patterns, they are taken from the main class.
    pub fn name_own_code(&mut self, classes: Filter) {
        self.named_own = classes;
    }

    /// A JVM loads all the classes of such a cache at its start, needed or not. Training data implies it.
    pub(crate) fn has_linked_classes(&self) -> bool {
        matches!(self.origin.untrained, None | Some(Untrained::NotRecorded))
    }

    /// Whether a class is the user's own or a library's, rather than the JDK's.
    pub(crate) fn is_application(&self, loader: Loader, class: &str) -> bool {
        matches!(loader, Loader::App | Loader::Custom) || self.boot_path_classes.contains(class)
    }

    pub(crate) fn is_application_method(&self, method: &Method) -> bool {
        self.is_application(method.loader, method.name.class())
    }

    /// Every class that the training data mentions as being in the cache. Some come more than once.
    pub(crate) fn known_classes(&self) -> impl Iterator<Item = (Loader, &str)> {
        let listed = self.classes.iter().map(|class| (class.loader, class.class.as_str()));
        let trained = self.methods.iter().map(|method| (method.loader, method.name.class()));
        let awaited = self.methods.iter().flat_map(|method| &method.dependencies);
        let awaited = awaited
            .flat_map(|(&loader, classes)| classes.iter().map(move |it| (loader, it.as_str())));
        listed.chain(trained).chain(awaited)
    }

    /// One for each loader that has a trained method of this name.
    pub(crate) fn records_of(&self, name: &MethodName) -> &[Method] {
        let rest = &self.methods[self.methods.partition_point(|method| method.name < *name)..];
        &rest[..rest.partition_point(|method| method.name == *name)]
    }

    /// One order for every source, so that a cache and its snapshot give the same bytes.
    pub(crate) fn sorted(mut self) -> Self {
        let mut unsorted = Unsorted::with_room_for(self.methods.len());
        self.methods.into_iter().enumerate().for_each(|(position, it)| unsorted.push(it, position));
        self.methods = in_order(vec![unsorted]);
        self.compiled_without_record.sort_by(Method::by_identity);
        self.classes.sort_by(Class::by_identity);
        self
    }

    pub(crate) fn jdk(&self) -> Option<u32> {
        jvm::feature_release(self.jvm()?)
    }

    /// From JDK 27 on, the JVM keeps a custom loader's classes but drops their training records.
    pub(crate) fn drops_custom_records(&self) -> bool {
        self.jdk().is_some_and(|jdk| jdk >= 27)
            && self.methods.iter().all(|method| method.loader != Loader::Custom)
    }

    /// The optional parts that were read.
    pub fn sections(&self) -> impl Iterator<Item = Section> {
        self.sections.iter().copied()
    }

    /// Whether an optional part was read. One that was not is empty, which says nothing about the run.
    pub fn has_section(&self, section: Section) -> bool {
        self.sections.contains(&section)
    }

    /// What could not be read. Such a count reads as 0, and an analysis that needs it is an error.
    pub fn unavailable(&self) -> impl Iterator<Item = Fact> {
        self.unavailable.iter().copied()
    }

    /// Refuses to answer from a run that lacks what the answer needs.
    pub(crate) fn require(&self, needed: &[Section]) -> Result<()> {
        let missing: Vec<_> =
            needed.iter().copied().filter(|&section| !self.has_section(section)).collect();
        if let (Some(why), [section, ..]) = (&self.origin.untrained, &missing[..])
            && !self.origin.open_fields.contains_key(&Part::Section(*section))
        {
            return Err(Error::new(UntrainedSection(section.to_string(), why.clone())));
        }
        let mut parts = missing.iter().map(|&section| Part::Section(section));
        match parts.find(|part| self.origin.open_fields.contains_key(part)) {
            Some(part) => Err(self.unreadable(part)),
            None if missing.is_empty() => Ok(()),
            None => Err(Section::missing(&missing)),
        }
    }

    pub(crate) fn require_contents(&self) -> Result<&Contents> {
        self.require(&[Section::Contents])?;
        self.contents().ok_or_else(|| Section::missing(&[Section::Contents]))
    }

    pub(crate) fn require_part(&self, part: Part) -> Result<()> {
        match part {
            Part::Fact(fact) => self.require_facts(&[fact]),
            Part::Section(section) => self.require(&[section]),
        }
    }

    pub(crate) fn require_facts(&self, needed: &[Fact]) -> Result<()> {
        let missing = needed.iter().find(|fact| self.unavailable.contains(fact));
        missing.map_or(Ok(()), |&fact| Err(self.unreadable(Part::Fact(fact))))
    }

    pub(crate) fn has_stored_code(&self) -> bool {
        self.precompiler == Precompiler::StoredMethods
    }

    /// Every method that could have stored code: the trained ones, and then those that have code without a record.
    pub(crate) fn all_methods(&self) -> impl Iterator<Item = &Method> + Clone {
        self.methods.iter().chain(&self.compiled_without_record)
    }

    /// Why its compiled methods are unavailable, if they are.
    pub(crate) fn why_no_stored_code(&self) -> Option<&str> {
        let in_snapshot = "the cache of this snapshot did not show them for certain";
        let why = self.origin.unproved_code.as_deref().unwrap_or(in_snapshot);
        self.unavailable.contains(&Fact::StoredCode).then_some(why)
    }

    fn unreadable(&self, part: Part) -> Error {
        Error::new(match self.origin.open_fields.get(&part) {
            _ if part == Part::Fact(Fact::StoredCode) => {
                Unavailable::StoredCode(self.why_no_stored_code().unwrap_or_default().into())
            }
            Some(keys) => Unavailable::OpenFields { part: part.to_string(), keys: keys.clone() },
            None => Unavailable::NotInSnapshot { part: part.to_string() },
        })
    }
}
