//! A rule's selection beside that of the rule which people would compare it with.

use super::applied::Applied;
use super::code_size::CodeSize;
use super::disqualified::is_disqualified;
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
    /// Whether a level or some methods were asked for.
    pub(crate) is_narrowed: bool,
    level: Option<CodeLevel>,
    pub(crate) selection: Selection<'a>,
}

#[derive(Debug)]
pub(crate) struct ComparedPass<'a> {
    /// For each method of the pass, whether the other rule leaves it out at this level.
    pub is_left_out_by_other: Vec<bool>,
    /// Hottest first. If several passes have the same level, only the last one lists these methods.
    pub only_under_other: Vec<&'a Method>,
}

/// All passes of one level together.
#[derive(Debug)]
pub(crate) struct LevelRow {
    pub level: CodeLevel,
    pub methods: usize,
    pub size: CodeSize,
    /// The methods that the bug deprives of this level's code, and that code's size.
    pub lost_methods: usize,
    pub lost_size: CodeSize,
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

        let is_narrowed = level.is_some() || !filter.patterns().is_empty();
        Ok(Self { applied, other_rule, filter: filter.clone(), is_narrowed, level, selection })
    }

    /// Each level that has anything. The counts are of the whole run, whichever methods are listed.
    pub(crate) fn levels(&self) -> Vec<LevelRow> {
        let disqualified =
            Vec::from_iter(self.applied.training.methods.iter().filter(|it| is_disqualified(it)));
        let row = |level| {
            let passes = self.selection.passes.iter().filter(|pass| pass.level == level);
            let lost =
                disqualified.iter().filter(|it| Rule::current().levels_by_keys(it).contains(level));
            let lost = Vec::from_iter(lost.map(|it| CodeSize::of(it, level)));
            LevelRow {
                level,
                methods: passes.clone().map(|it| it.total).sum(),
                size: passes.map(|it| it.size).sum(),
                lost_methods: lost.len(),
                lost_size: lost.into_iter().sum(),
            }
        };
        let is_stored = |level| {
            self.selection.stored.iter().flatten().any(|it| it.level == level && it.stored > 0)
        };
        let mut rows = Vec::from_iter(CodeLevel::ALL.map(row));
        rows.retain(|it| {
            self.level.map_or(it.methods + it.lost_methods > 0 || is_stored(it.level), |asked| {
                asked == it.level
            })
        });
        rows
    }

    /// One for each pass of the selection. Only the text shows them, so they are made on request.
    pub(crate) fn passes(&self) -> Vec<ComparedPass<'a>> {
        let Self { applied, other_rule: other, filter, selection, .. } = self;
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
