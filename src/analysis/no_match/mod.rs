//! What is known of a pattern that matches no trained method. It is most likely mistyped.

mod near;

use crate::model::pattern::{Filter, Pattern};
use crate::model::training::{ClassName, Section, Training};

#[derive(Debug)]
pub(crate) struct NoMatch<'a> {
    pub pattern: &'a Pattern,
    pub training: &'a Training,
    /// `None` where nobody asked.
    pub class: Option<ClassPresence<'a>>,
    pub near_names: Vec<&'a str>,
}

/// Whether the class that a pattern names is in the cache.
#[derive(Debug)]
pub(crate) enum ClassPresence<'a> {
    /// The run was read without its classes.
    Unknown,
    Present(&'a ClassName),
    Absent,
}

impl<'a> NoMatch<'a> {
    pub fn of(pattern: &'a Pattern, training: &'a Training) -> Self {
        let near_names = near::names(pattern.head(), &training.methods);
        Self { pattern, training, class: None, near_names }
    }

    /// The first of a filter's patterns that matches nothing in any of the runs.
    pub fn first_in(filter: &'a Filter, runs: &[&'a Training]) -> Option<Self> {
        let mut patterns = filter.patterns().iter();
        let unmatched =
            patterns.find(|pattern| !runs.iter().any(|run| pattern.matches_any(run)))?;
        Some(Self::of(unmatched, runs.last()?))
    }

    /// Looks for the pattern's class as well.
    pub fn with_class(self) -> Self {
        // In a narrowed snapshot, what is missing proves nothing.
        if self.training.is_narrowed() {
            return self;
        }
        let names_class = self.pattern.names_class();
        let mut classes = self.training.classes.iter().map(|class| &class.class);
        let class = match classes.find(|class| names_class(class.as_str())) {
            Some(class) => ClassPresence::Present(class),
            None if self.training.has_section(Section::Classes) => ClassPresence::Absent,
            None => ClassPresence::Unknown,
        };
        Self { class: Some(class), ..self }
    }
}
