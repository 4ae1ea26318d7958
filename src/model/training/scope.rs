//! Cuts a run down to some of its methods and sections, as for a snapshot.

use super::{Section, Training};
use crate::model::pattern::Filter;

impl Training {
    /// Whether it holds only the methods that some patterns chose.
    pub fn is_narrowed(&self) -> bool {
        !self.narrowed_to.is_empty()
    }

    /// Keeps the methods that a filter admits, and remembers that it did.
    pub fn narrow(&mut self, filter: &Filter) {
        if !filter.patterns().is_empty() {
            self.methods.retain(|method| filter.admits(&method.name));
            self.narrowed_to =
                filter.patterns().iter().map(|pattern| pattern.as_typed().to_owned()).collect();
            self.declared_methods = None;
        }
    }

    /// Drops every optional section but these.
    pub fn keep_only(&mut self, sections: &[Section]) {
        self.sections.retain(|section| sections.contains(section));
        let drops = |section| !sections.contains(&section);
        if drops(Section::Classes) {
            self.classes.clear();
        }
        for method in &mut self.methods {
            method.inline_sizes.retain(|_| !drops(Section::InlineSizes));
            method.dependencies.retain(|_, _| !drops(Section::Dependencies));
            method.profile.take_if(|_| drops(Section::Profiles));
        }
    }
}
