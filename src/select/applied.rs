//! A rule applied to one run: the methods of each pass, in order and within its budget.

use std::cmp::Reverse;
use std::fmt;

use super::code_size::CodeSize;
use super::error::Narrowed;
use super::passes::{Condition, RuleOutcome};
use super::rule::{Order, Pass, Rule};
use crate::error::Result;
use crate::expression::Variables;
use crate::training::{CodeLevel, CodeLevels, CompileId, Fact, Filter, Level, Method, Training};

pub(crate) struct Applied<'r, 't> {
    pub rule: &'r Rule,
    pub training: &'t Training,
    pub passes: Vec<Ranked<'t>>,
    /// For each method of the run, by its position there.
    levels: Vec<CodeLevels>,
    /// `None` if the rule has no expression.
    variables: Option<Variables<'t>>,
}

/// The methods that meet the conditions of a pass, in its order.
pub(crate) struct Ranked<'t> {
    pub level: CodeLevel,
    pub methods: Vec<&'t Method>,
    /// How many of them the budget has room for.
    fitting: usize,
}

/// A pass that does not take a method, and the first condition that the method fails.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Refusal<'r> {
    /// Counted from 1.
    pub pass: usize,
    pub level: CodeLevel,
    pub condition: Condition<'r>,
}

impl<'t> Ranked<'t> {
    pub fn taken(&self) -> &[&'t Method] {
        &self.methods[..self.fitting]
    }

    /// The size of each method's code together with that of all before it.
    pub fn bytes_so_far(&self) -> Vec<u64> {
        let add = |sum: &mut u64, method: &&Method| {
            *sum += CodeSize::of(method, self.level).bytes;
            Some(*sum)
        };
        self.methods.iter().scan(0, add).collect()
    }
}

impl<'r, 't> Applied<'r, 't> {
    pub fn of(rule: &'r Rule, training: &'t Training) -> Result<Self> {
        Self::with_own_code(rule, training, &Filter::default())
    }

    /// `own` names the team's own code, in place of what the run says.
    pub fn with_own_code(rule: &'r Rule, training: &'t Training, own: &Filter) -> Result<Self> {
        let uses_counts = |pass: &Pass| pass.min_count > 0 || pass.order == Order::Hotness;
        training.require_facts(if rule.passes.iter().any(uses_counts) {
            &[Fact::Counts]
        } else {
            &[]
        })?;
        let has_expressions = rule.passes.iter().flat_map(Pass::expressions).next().is_some();
        let mut applied = Self {
            rule,
            training,
            passes: Vec::new(),
            levels: vec![CodeLevels::default(); training.methods.len()],
            variables: has_expressions.then(|| Variables::of(training, own)),
        };

        // One walk over the methods serves all passes, since there are too many for the CPU's cache.
        let mut by_keys = vec![Vec::new(); rule.passes.len()];
        for method in training.methods.iter().filter(|it| !rule.levels_by_keys(it).is_empty()) {
            let passes = rule.passes.iter().zip(&mut by_keys);
            passes
                .filter(|(pass, _)| pass.failed_key(method).is_none())
                .for_each(|(_, it)| it.push(method));
        }
        for (pass, methods) in rule.passes.iter().zip(by_keys) {
            let ranked = applied.rank(pass, methods);
            let ranked =
                ranked.map_err(|error| error.at(format_args!("rule `{}`", rule.name())))?;
            for position in
                ranked.taken().iter().filter_map(|it| training.methods.element_offset(it))
            {
                applied.levels[position].set(pass.level, true);
            }
            applied.passes.push(ranked);
        }
        Ok(applied)
    }

    /// Every sort here is stable, so that ties stay in the order of their names.
    fn rank(&self, pass: &Pass, mut methods: Vec<&'t Method>) -> Result<Ranked<'t>> {
        if let Some((condition, variables)) = pass.condition.as_ref().zip(self.variables.as_ref()) {
            methods = condition.filter(variables, methods)?;
        }
        if let Some((rank, variables)) = pass.rank.as_ref().zip(self.variables.as_ref()) {
            methods = rank.sort(variables, methods)?;
        } else if pass.order == Order::Hotness {
            methods.sort_by_cached_key(|it| Reverse((it.profiled_count(), it.bytecode_size)));
        } else {
            methods.sort_by_cached_key(|it| {
                pass.order.compile_id(it).map_or(u64::MAX, |id| id.0.into())
            });
        }

        let mut ranked = Ranked { level: pass.level, fitting: methods.len(), methods };
        if let Some(budget) = pass.budget {
            if self.training.is_narrowed() {
                return Err(Narrowed::ForBudget.into());
            }
            let so_far = ranked.bytes_so_far();
            let room = budget.bytes(so_far.last().copied().unwrap_or(0));
            ranked.fitting = so_far.partition_point(|&bytes| bytes <= room);
        }
        Ok(ranked)
    }

    /// None for a method that is no record of the run.
    pub fn levels(&self, method: &Method) -> CodeLevels {
        let position = self.training.methods.element_offset(method);
        position.map(|it| self.levels[it]).unwrap_or_default()
    }

    pub fn outcome(&self, method: &Method) -> RuleOutcome<'r> {
        RuleOutcome {
            rule: self.rule.name(),
            levels: self.levels(method),
            bar: self.rule.bar(method),
        }
    }

    /// The levels that a method would have without any budget. It need not be one of the run.
    pub fn levels_by_conditions(&self, method: &Method) -> CodeLevels {
        let passes = self.rule.passes.iter().filter(|pass| self.failed(pass, method).is_none());
        passes.map(|pass| pass.level).filter(|_| self.rule.bar(method).is_none()).collect()
    }

    /// Why the rule gives a method no code of some level. Empty if no pass may take the method at all.
    pub fn refusals(&self, method: &Method) -> Vec<Refusal<'r>> {
        let is_open = |pass: &Pass| {
            self.rule.bar(method).is_none() && !self.levels(method).contains(pass.level)
        };
        let refusal = |(number, pass): (usize, &'r Pass)| {
            let condition = self.failed(pass, method).or(pass.budget.map(Condition::Budget))?;
            Some(Refusal { pass: number, level: pass.level, condition })
        };
        (1..).zip(&self.rule.passes).filter(|(_, pass)| is_open(pass)).filter_map(refusal).collect()
    }

    fn failed(&self, pass: &'r Pass, method: &Method) -> Option<Condition<'r>> {
        pass.failed_key(method).or_else(|| {
            let (condition, variables) = pass.condition.as_ref().zip(self.variables.as_ref())?;
            (condition.holds(variables, method) != Ok(true))
                .then(|| Condition::Where(condition.false_part(variables, method)))
        })
    }
}

impl fmt::Debug for Applied<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Applied").field("rule", &self.rule.name()).finish_non_exhaustive()
    }
}

impl Order {
    /// The id that is reported with a method, and that all but `hotness` sort by.
    pub(super) fn compile_id(self, method: &Method) -> Option<CompileId> {
        match self {
            Self::SmallestId | Self::Hotness => method.first_compile_id(),
            Self::Tier1Id => method.compile_at(Level::SIMPLE),
            Self::Tier2Id => method.compile_at(Level::LIMITED_PROFILE),
            Self::Tier3Id => method.compile_at(Level::FULL_PROFILE),
            Self::Tier4Id => method.compile_at(Level::C2),
        }
    }
}

impl Pass {
    /// Whether the precompiler may take them in either order. After iterative training, ids repeat.
    pub(super) fn ties(&self, one: &Method, other: &Method) -> bool {
        let ids = [one, other].map(|it| self.order.compile_id(it));
        self.rank.is_none() && self.order != Order::Hotness && ids[0].is_some() && ids[0] == ids[1]
    }
}
