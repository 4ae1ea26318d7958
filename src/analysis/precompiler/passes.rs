//! What a rule makes of one method.

use crate::model::pattern::Pattern;
use crate::model::rule::{CodeLevels, Pass, Rule};
use crate::model::training::{Level, Loader, Method};
use crate::model::typed::OneOrMore;

/// Why no pass may take a method, whatever its record says.
pub(crate) enum Bar<'r> {
    Native,
    Abstract,
    CustomLoader,
    Excluded(&'r Pattern),
}

impl Bar<'_> {
    /// The bars that hold under every rule.
    pub fn of(method: &Method) -> Option<Self> {
        if method.traits.is_native {
            Some(Self::Native)
        } else if method.traits.is_abstract {
            Some(Self::Abstract)
        } else {
            (method.loader == Loader::Custom).then_some(Self::CustomLoader)
        }
    }
}

impl Rule {
    pub(crate) fn bar(&self, method: &Method) -> Option<Bar<'_>> {
        Bar::of(method).or_else(|| {
            self.exclude.iter().find(|pattern| pattern.matches(&method.name)).map(Bar::Excluded)
        })
    }

    pub(crate) fn levels(&self, method: &Method) -> CodeLevels {
        if self.bar(method).is_some() {
            return CodeLevels::default();
        }
        self.passes.iter().filter(|pass| pass.takes(method)).map(|pass| pass.level).collect()
    }
}

impl Pass {
    pub fn takes(&self, method: &Method) -> bool {
        fn holds(condition: &Option<OneOrMore<Level>>, test: impl Fn(Level) -> bool) -> bool {
            condition.as_ref().is_none_or(|levels| levels.0.iter().copied().any(test))
        }
        holds(&self.highest_top_level, |level| level == method.highest_top_level())
            && holds(&self.highest_level, |level| level == method.highest_level())
            && holds(&self.compiled_at, |level| method.compile_at(level).is_some())
            && method.profiled_count() >= self.min_count
    }
}
