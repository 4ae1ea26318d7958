//! A rule's selection beside that of the rule which people would compare it with.

use super::selection::Selection;
use crate::analysis::listing::Methods;
use crate::error::Result;
use crate::model::pattern::Filter;
use crate::model::rule::{CURRENT_RULE, CodeLevel, Rule};
use crate::model::training::{Method, Training};

/// What `aotscope select` shows: a selection, marked where another rule differs.
#[derive(Debug)]
pub struct Comparison<'a> {
    pub(crate) rule: &'a Rule,
    pub(crate) other_rule: String,
    pub(crate) selection: Selection<'a>,
    /// One for each pass of `selection`.
    pub(crate) passes: Vec<ComparedPass<'a>>,
}

#[derive(Debug)]
pub(crate) struct ComparedPass<'a> {
    /// For each method of the pass, whether the other rule leaves it out at this level.
    pub is_left_out_by_other: Vec<bool>,
    /// Hottest first. Of several passes with one level, the last has them.
    pub only_under_other: Vec<&'a Method>,
}

impl<'a> Comparison<'a> {
    /// The current rule is compared with the old one, and every other with the current one.
    ///
    /// # Errors
    ///
    /// As for [`Rule::try_select`].
    pub fn of(
        rule: &'a Rule,
        training: &'a Training,
        level: Option<CodeLevel>,
        filter: &Filter,
    ) -> Result<Self> {
        let other = if rule.name() == CURRENT_RULE { Rule::old() } else { Rule::current() };
        let mut selection = rule.try_select(training)?;
        selection.narrow(level, filter);

        let gains_under_other = |method: &Method| {
            !other.levels(method).without(rule.levels(method)).is_empty()
                && filter.admits(&method.name)
        };
        let gaining = Methods::of(training, gains_under_other).methods;
        let passes = selection.passes.iter().enumerate().map(|(index, pass)| {
            let is_taken = |rule: &Rule, method: &Method| rule.levels(method).contains(pass.level);
            let later_passes = &selection.passes[index + 1..];
            let is_last_of_level = later_passes.iter().all(|later| later.level != pass.level);
            let only_under_other = gaining.iter().copied().filter(|method| {
                is_last_of_level && is_taken(other, method) && !is_taken(rule, method)
            });
            ComparedPass {
                is_left_out_by_other: pass
                    .methods()
                    .map(|method| !is_taken(other, method))
                    .collect(),
                only_under_other: only_under_other.collect(),
            }
        });
        Ok(Self { rule, other_rule: other.name().to_owned(), passes: passes.collect(), selection })
    }
}
