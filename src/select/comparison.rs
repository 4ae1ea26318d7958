//! A rule's selection beside that of the rule which people would compare it with.

use super::applied::Applied;
use super::rule::{CURRENT_RULE, Rule};
use super::selection::Selection;
use crate::error::Result;
use crate::methods::Methods;
use crate::training::{CodeLevel, Filter, Method, Training};

/// What `aotscope select` shows: a selection, marked where another rule differs.
#[derive(Debug)]
pub(crate) struct Comparison<'a> {
    pub(crate) applied: Applied<'a, 'a>,
    /// A built-in one.
    pub(crate) other_rule: &'a Rule,
    filter: Filter,
    pub(crate) selection: Selection<'a>,
}

#[derive(Debug)]
pub(crate) struct ComparedPass<'a> {
    /// For each method of the pass, whether the other rule leaves it out at this level.
    pub is_left_out_by_other: Vec<bool>,
    /// Hottest first. If several passes have the same level, only the last one lists these methods.
    pub only_under_other: Vec<&'a Method>,
}

impl<'a> Comparison<'a> {
    /// The current rule is compared with the old one, and every other with the current one.
    pub fn of(
        rule: &'a Rule,
        training: &'a Training,
        level: Option<CodeLevel>,
        filter: &Filter,
    ) -> Result<Self> {
        let other_rule = if rule.name() == CURRENT_RULE { Rule::old() } else { Rule::current() };
        let applied = Applied::of(rule, training)?;
        let mut selection = applied.selection();
        selection.narrow(level, filter);

        Ok(Self { applied, other_rule, filter: filter.clone(), selection })
    }

    /// One for each pass of the selection. Only the text shows them, so they are made on request.
    pub(crate) fn passes(&self) -> Vec<ComparedPass<'a>> {
        let Self { applied, other_rule: other, filter, selection } = self;
        let gains_under_other = |method: &Method| {
            let levels = other.levels_by_keys(method);
            !levels.is_empty()
                && !levels.without(applied.levels(method)).is_empty()
                && filter.admits(&method.name)
        };
        let gaining = Methods::of(applied.training, gains_under_other).methods;
        let passes = selection.passes.iter().enumerate().map(|(index, pass)| {
            let other_takes = |method: &Method| other.levels_by_keys(method).contains(pass.level);
            let later_passes = &selection.passes[index + 1..];
            let is_last_of_level = later_passes.iter().all(|later| later.level != pass.level);
            let only_under_other = gaining.iter().copied().filter(|method| {
                is_last_of_level
                    && other_takes(method)
                    && !applied.levels(method).contains(pass.level)
            });
            ComparedPass {
                is_left_out_by_other: pass.methods().map(|method| !other_takes(method)).collect(),
                only_under_other: only_under_other.collect(),
            }
        });
        passes.collect()
    }
}
