//! What is known of a pattern that matches no trained method. It is most likely mistyped.

mod near;
mod text;

use crate::training::{Class, ClassName, Filter, Glob, Member, Pattern, Section, Training};

#[derive(Debug)]
pub(crate) struct NoMatch<'a> {
    pub pattern: &'a Pattern,
    pub training: &'a Training,
    /// `None` where nobody asked, or nothing can be said.
    pub class: Option<ClassPresence<'a>>,
    pub near_names: Vec<&'a str>,
}

/// Whether the class that a pattern names is in the cache.
#[derive(Debug)]
pub(crate) enum ClassPresence<'a> {
    /// The run was read without its classes.
    Unknown,
    /// A lambda's class, which an older snapshot does not list and a log numbers differently.
    Hidden,
    Absent,
    WithoutTheMethod(&'a ClassName),
    /// The class has methods of that name, with these selectors.
    WithOtherParameters(&'a ClassName, Vec<&'a str>),
}

impl<'a> NoMatch<'a> {
    pub fn new(pattern: &'a Pattern, training: &'a Training) -> Self {
        Self { pattern, training, class: None, near_names: Vec::new() }
    }

    /// The first of a filter's patterns that matches nothing in any of the runs.
    pub fn first_in(filter: &'a Filter, runs: &[&'a Training]) -> Option<Self> {
        let unmatched =
            filter.unmatched(runs.iter().flat_map(|run| &run.methods).map(|it| &it.name));
        Some(Self::new(unmatched.first()?, runs.last()?).with_near_names())
    }

    pub fn with_near_names(self) -> Self {
        let typed = match self.pattern.members().first() {
            Some(Member { class, method: Some(method), .. }) => [class, "::", method].concat(),
            _ => self.pattern.as_typed().replace('/', "."),
        };
        Self { near_names: near::names(&typed, &self.training.methods), ..self }
    }

    /// Looks for the pattern's class as well.
    pub fn with_class(self) -> Self {
        let named: Vec<_> = self.pattern.members().iter().filter(|it| it.class != "*").collect();
        // In a narrowed snapshot, what is missing proves nothing.
        if named.is_empty() || self.training.is_narrowed() {
            return self;
        }
        let present = named.iter().find_map(|member| {
            let glob = Glob::new(&member.class);
            let class = self.training.classes.iter().find(|it| glob.matches(it.class.as_str()))?;
            Some(presence_in(class, member))
        });
        let class = match present {
            Some(presence) => presence,
            None if self.pattern.as_typed().contains("$$Lambda") => ClassPresence::Hidden,
            None if self.training.has_section(Section::Classes) => ClassPresence::Absent,
            None => ClassPresence::Unknown,
        };
        Self { class: Some(class), ..self }
    }
}

fn presence_in<'a>(class: &'a Class, member: &Member) -> ClassPresence<'a> {
    let selectors = class.methods.iter().chain(&class.abstract_methods).map(|selector| &**selector);
    let has_the_name = |selector: &&str| {
        selector.rsplit_once('(').map(|(name, _)| name) == member.method.as_deref()
    };
    let overloads: Vec<_> = selectors.filter(has_the_name).collect();
    if overloads.is_empty() {
        ClassPresence::WithoutTheMethod(&class.class)
    } else {
        ClassPresence::WithOtherParameters(&class.class, overloads)
    }
}
