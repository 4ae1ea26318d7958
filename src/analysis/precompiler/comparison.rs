use crate::analysis::listing::Methods;
use crate::model::pattern::Filter;
use crate::model::rule::{CURRENT_RULE, CodeLevel, Rule};
use crate::model::training::{Method, Training};

/// A rule beside the one that people would compare it with.
pub(crate) struct Comparison<'a> {
    pub rule: &'a Rule,
    pub other: Rule,
    training: &'a Training,
    filter: &'a Filter,
}

impl<'a> Comparison<'a> {
    /// The current rule is compared with the old one, and every other with the current one.
    pub fn new(rule: &'a Rule, training: &'a Training, filter: &'a Filter) -> Self {
        let other = if rule.name() == CURRENT_RULE { Rule::old() } else { Rule::current() };
        Self { rule, other, training, filter }
    }

    /// Hottest first.
    pub fn only_under_other(&self, level: CodeLevel) -> Vec<&'a Method> {
        let differs = |method: &Method| {
            self.other.levels(method).contains(level) && !self.rule.levels(method).contains(level)
        };
        Methods::of(self.training, |method| differs(method) && self.filter.admits(&method.name))
            .methods
    }
}
