//! Cuts a run down to some of its methods and sections, as for a snapshot.

use foldhash::HashSet;

use super::name::MethodName;
use super::pattern::Filter;
use super::run::Training;
use super::section::Section;

/// The methods that a run can speak of. Outside it, a method is unknown rather than absent.
pub(crate) struct Scope {
    /// One for each time that it was narrowed.
    filters: Vec<Filter>,
}

impl Scope {
    pub fn holds(&self, method: &MethodName) -> bool {
        self.filters.iter().all(|filter| filter.admits(method))
    }

    /// Whether it certainly holds every method that a filter could admit.
    pub fn covers(&self, wanted: &Filter) -> bool {
        self.filters.iter().all(|filter| filter.covers(wanted))
    }
}

impl Training {
    /// Whether it holds only the methods that some patterns chose.
    pub(crate) fn is_narrowed(&self) -> bool {
        !self.narrowed_to.is_empty()
    }

    /// Keeps the methods that a filter admits, and remembers that it did.
    pub fn narrow(&mut self, filter: &Filter) {
        if filter.patterns().is_empty() {
            return;
        }
        self.methods.retain(|method| filter.admits(&method.name));
        self.compiled_without_record.retain(|method| filter.admits(&method.name));
        (self.declared_methods, self.training_strings) = (None, None);
        let kept: HashSet<_> = self.methods.iter().map(|method| method.name.class()).collect();
        self.sources.iter_mut().for_each(|sources| sources.interfaces.clear());
        for source in self.sources.iter_mut().flat_map(|sources| &mut sources.list) {
            source.declared = None;
            source.trained_classes.retain(|class| kept.contains(class.as_str()));
        }
        let is_no_news = self.scope().filters.iter().any(|earlier| filter.covers(earlier));
        if !is_no_news {
            if self.scope().covers(filter) {
                self.narrowed_to.clear();
            }
            self.narrowed_to
                .push(filter.patterns().iter().map(|it| it.as_typed().to_owned()).collect());
        }
    }

    pub(crate) fn scope(&self) -> Scope {
        // A snapshot with a pattern that does not parse is refused.
        let filter =
            |typed: &Vec<String>| Filter::new(typed.iter().filter_map(|it| it.parse().ok()));
        Scope { filters: self.narrowed_to.iter().map(filter).collect() }
    }

    /// Drops every optional section but these.
    pub(crate) fn keep_only(&mut self, sections: &[Section]) {
        self.sections.retain(|section| sections.contains(section));
        let drops = |section| !sections.contains(&section);
        if drops(Section::Classes) {
            self.classes.clear();
        }
        self.sources.take_if(|_| drops(Section::Sources));
        self.training_strings.take_if(|_| drops(Section::Sources));
        self.contents.take_if(|_| drops(Section::Contents));
        for method in &mut self.methods {
            method.inline_sizes.retain(|_| !drops(Section::InlineSizes));
            method.dependencies.retain(|_, _| !drops(Section::Dependencies));
            method.profile.take_if(|_| drops(Section::Profiles));
        }
    }
}
