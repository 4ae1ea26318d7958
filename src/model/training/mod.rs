//! The model: what a training run recorded, as plain data without addresses.

mod class;
mod level;
mod method;
mod name;
mod profile;
mod scope;
mod section;

pub use class::Loader;
pub(crate) use class::{Class, ClassKind, DeclaredMethods};
pub use level::Level;
pub(crate) use level::LevelSet;
pub use method::{Compile, Counts, InlineSize, Method};
pub(crate) use method::{CompileId, Dependencies, Traits};
pub(crate) use name::{ClassName, MethodName, Selector};
pub(crate) use profile::Case;
pub use profile::{Branch, Call, Invoke, Profile, Receiver, Switch, Trap, TypeCheck};
pub use section::Section;
pub(crate) use section::Sections;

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
    pub(crate) classes: Vec<Class>,
}

impl Training {
    /// The JVM that wrote the cache, in its own words. A hand-written snapshot may name none.
    pub fn jvm(&self) -> Option<&str> {
        self.jvm.as_deref()
    }

    /// Every method that has a training record, by name.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// One for each loader that has a trained method of this name.
    pub(crate) fn records_of(&self, name: &MethodName) -> &[Method] {
        let rest = &self.methods[self.methods.partition_point(|method| method.name < *name)..];
        &rest[..rest.partition_point(|method| method.name == *name)]
    }

    /// One order for every source, so that a cache and its snapshot give the same bytes.
    pub(crate) fn sorted(mut self) -> Self {
        self.methods.sort_unstable_by(Method::by_identity);
        self.classes.sort_by(|a, b| {
            (&a.class, a.loader, &a.methods).cmp(&(&b.class, b.loader, &b.methods))
        });
        self
    }

    /// The feature release of the JVM: 25 for `OpenJDK 64-Bit Server VM (25.0.2+10) …`.
    pub(crate) fn jdk(&self) -> Option<u32> {
        let (_, version) = self.jvm()?.split_once('(')?;
        version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// From JDK 27 on, the JVM keeps a custom loader's classes but drops their training records.
    pub(crate) fn drops_custom_records(&self) -> bool {
        self.jdk().is_some_and(|jdk| jdk >= 27)
            && self.methods.iter().all(|method| method.loader != Loader::Custom)
    }

    /// Whether an optional part was read. One that was not is empty, which says nothing about the run.
    pub fn has_section(&self, section: Section) -> bool {
        self.sections.contains(&section)
    }

    /// Refuses to answer from a run that lacks what the answer needs.
    pub(crate) fn require(&self, needed: &[Section]) -> Result<()> {
        let missing = needed.iter().copied().filter(|section| !self.sections.contains(section));
        let missing: Vec<_> = missing.collect();
        if missing.is_empty() { Ok(()) } else { Err(Error::missing_sections(missing)) }
    }
}
