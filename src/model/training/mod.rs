//! The model: what a training run recorded, as plain data without addresses.

mod availability;
mod class;
mod level;
mod method;
mod name;
mod profile;
mod scope;
mod section;

pub use availability::Fact;
pub(crate) use availability::{Origin, Part};
pub use class::Loader;
pub(crate) use class::{Class, ClassKind, DeclaredMethods};
pub use level::Level;
pub(crate) use level::LevelSet;
pub use method::{Compile, Counts, InlineSize, Method};
pub(crate) use method::{CompileId, Dependencies, Traits};
pub(crate) use name::{
    ClassName, MethodName, Selector, is_hidden, is_named_like_the_jdks, package_of,
    without_hidden_number,
};
pub(crate) use profile::Case;
pub use profile::{Branch, Call, Invoke, Profile, Receiver, Switch, Trap, TypeCheck};
pub use section::Section;
pub(crate) use section::Sections;

use std::collections::BTreeSet;

use super::contents::Contents;
use super::jvm;
use super::sources::Sources;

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
    /// The classes from `-Xbootclasspath/a`, which are the application's although the boot loader has them.
    pub(crate) boot_path_classes: BTreeSet<ClassName>,
    pub(crate) sources: Option<Sources>,
    pub(crate) contents: Option<Contents>,
    pub(crate) unavailable: BTreeSet<Fact>,
    pub(crate) origin: Origin,
}

impl Training {
    /// Of a run without any method.
    pub(crate) fn empty() -> Self {
        Self {
            jvm: None,
            sections: Sections::new(),
            narrowed_to: Vec::new(),
            declared_methods: None,
            methods: Vec::new(),
            classes: Vec::new(),
            boot_path_classes: BTreeSet::new(),
            sources: None,
            contents: None,
            unavailable: BTreeSet::new(),
            origin: Origin::default(),
        }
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

    /// Whether a class is the user's own or a library's, rather than the JDK's.
    pub(crate) fn is_application(&self, loader: Loader, class: &str) -> bool {
        matches!(loader, Loader::App | Loader::Custom) || self.boot_path_classes.contains(class)
    }

    pub(crate) fn is_application_method(&self, method: &Method) -> bool {
        self.is_application(method.loader, method.name.class())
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

    pub(crate) fn jdk(&self) -> Option<u32> {
        jvm::feature_release(self.jvm()?)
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
}
