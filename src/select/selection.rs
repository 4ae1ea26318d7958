//! What each pass of a rule takes, in its order.

use serde::{Serialize, Serializer};

use super::applied::Applied;
use super::code_size::CodeSize;
use super::rule::{Pass, Rule};
use super::stored::StoredLevel;
use crate::error::Result;
use crate::training::{CodeLevel, CompileId, Filter, Method, Training};

/// What each pass of a rule takes from one run.
///
/// A selection serializes as `aotscope select --format json` prints it. `Display` gives one method a
/// line under each pass, which suits a snapshot test.
#[derive(Debug, Clone, Serialize)]
pub struct Selection<'t> {
    pub(crate) rule: String,
    pub(crate) passes: Vec<SelectedPass<'t>>,
    /// `None` if the cache holds no compiled method.
    pub(crate) stored: Option<Vec<StoredLevel<'t>>>,
}

/// The methods that one pass takes.
#[derive(Debug, Clone, Serialize)]
pub struct SelectedPass<'t> {
    pub(crate) level: CodeLevel,
    #[serde(skip)]
    pub(crate) pass: Pass,
    /// What the JVM would log, however the list is narrowed afterwards.
    pub(crate) total: usize,
    /// The code of all those methods together.
    #[serde(flatten)]
    pub(crate) size: CodeSize,
    /// How many more methods meet its conditions, and found no room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) over_budget: Option<usize>,
    pub(crate) methods: Vec<Selected<'t>>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Selected<'t> {
    #[serde(serialize_with = "name_only")]
    pub method: &'t Method,
    pub compile_id: Option<CompileId>,
    pub code_bytes: u64,
}

fn name_only<S: Serializer>(method: &&Method, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(method.name())
}

impl Rule {
    /// Applies the rule to a run.
    ///
    /// # Errors
    ///
    /// If a pass needs what the run lacks, such as one of the rule's [`sections`](Self::sections), or if an
    /// expression fails for some method.
    pub fn select<'t>(&self, training: &'t Training) -> Result<Selection<'t>> {
        Ok(Applied::of(self, training)?.selection())
    }
}

impl<'t> Applied<'_, 't> {
    pub fn selection(&self) -> Selection<'t> {
        let passes = self.rule.passes.iter().zip(&self.passes).map(|(pass, ranked)| {
            let (taken, size_of) = (ranked.taken(), |method| CodeSize::of(method, pass.level));
            let selected = |&method: &&'t Method| Selected {
                method,
                compile_id: pass.order.compile_id(method),
                code_bytes: size_of(method).bytes,
            };
            SelectedPass {
                level: pass.level,
                pass: pass.clone(),
                total: taken.len(),
                size: taken.iter().copied().map(size_of).sum(),
                over_budget: pass.budget.map(|_| ranked.methods.len() - taken.len()),
                methods: taken.iter().map(selected).collect(),
            }
        });
        Selection {
            rule: self.rule.name().to_owned(),
            passes: passes.collect(),
            stored: StoredLevel::all(self),
        }
    }
}

impl<'t> Selection<'t> {
    /// The passes, in the order in which the precompiler runs and logs them.
    pub fn passes(&self) -> &[SelectedPass<'t>] {
        &self.passes
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.passes.iter_mut().for_each(|pass| pass.methods.truncate(rows));
        self.stored.iter_mut().flatten().for_each(|it| it.truncate(rows));
    }

    pub(crate) fn narrow(&mut self, level: Option<CodeLevel>, filter: &Filter) {
        self.passes.retain(|pass| level.is_none_or(|level| level == pass.level));
        for pass in &mut self.passes {
            pass.methods.retain(|selected| filter.admits(&selected.method.name));
        }
        if let Some(stored) = &mut self.stored {
            stored.retain(|it| level.is_none_or(|level| level == it.level));
            stored.iter_mut().for_each(|it| it.narrow(filter));
        }
    }
}

impl<'t> SelectedPass<'t> {
    /// The level that the pass logs.
    pub fn level(&self) -> CodeLevel {
        self.level
    }

    /// The methods, in the order of their compilation.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = &'t Method> {
        self.methods.iter().map(|selected| selected.method)
    }
}
