//! What each pass of a rule takes, in its order.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use super::rule::{Order, Pass, Rule};
use super::stored::StoredLevel;
use crate::error::Result;
use crate::training::{CodeLevel, CompileId, Filter, Level, Method, Training};

/// What each pass of a rule takes from one run.
///
/// It serializes as `aotscope select --format json` prints it. It displays as one method a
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
    pub(crate) methods: Vec<Selected<'t>>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Selected<'t> {
    #[serde(serialize_with = "name_only")]
    pub method: &'t Method,
    pub compile_id: Option<CompileId>,
}

fn name_only<S: Serializer>(method: &&Method, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(method.name())
}

impl Rule {
    /// Applies the rule to a run.
    ///
    /// # Errors
    ///
    /// If a pass needs the counts, and they are [unavailable](Training::unavailable).
    pub fn select<'t>(&self, training: &'t Training) -> Result<Selection<'t>> {
        self.require_facts_of(training)?;
        // One walk over the methods serves all passes, since there are too many for the CPU's cache.
        let mut taken = vec![Vec::new(); self.passes.len()];
        for method in training.methods.iter().filter(|method| !self.levels(method).is_empty()) {
            for (pass, methods) in self.passes.iter().zip(&mut taken) {
                if pass.takes(method) {
                    methods.push(Selected { method, compile_id: pass.order.compile_id(method) });
                }
            }
        }
        let passes = self.passes.iter().zip(taken).map(|(pass, mut methods)| {
            pass.order.sort(&mut methods);
            SelectedPass { level: pass.level, pass: pass.clone(), total: methods.len(), methods }
        });
        Ok(Selection {
            rule: self.name().to_owned(),
            passes: passes.collect(),
            stored: StoredLevel::all(self, training),
        })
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

impl Order {
    /// The id that is reported with a method, and that all but `hotness` sort by.
    fn compile_id(self, method: &Method) -> Option<CompileId> {
        match self {
            Self::SmallestId | Self::Hotness => method.slots.iter().flatten().min().copied(),
            Self::Tier1Id => method.compile_at(Level::SIMPLE),
            Self::Tier2Id => method.compile_at(Level::LIMITED_PROFILE),
            Self::Tier3Id => method.compile_at(Level::FULL_PROFILE),
            Self::Tier4Id => method.compile_at(Level::C2),
        }
    }

    /// Whether the precompiler may take them in either order. After iterative training, ids repeat.
    pub(super) fn ties(self, one: &Method, other: &Method) -> bool {
        let ids = [one, other].map(|it| self.compile_id(it));
        self != Self::Hotness && ids[0].is_some() && ids[0] == ids[1]
    }

    /// A stable sort, so that ties stay in the order of their names.
    fn sort(self, selected: &mut [Selected<'_>]) {
        if self == Self::Hotness {
            selected.sort_by_key(|entry| {
                Reverse((entry.method.profiled_count(), entry.method.bytecode_size))
            });
        } else {
            selected.sort_by_key(|entry| entry.compile_id.map_or(u64::MAX, |id| id.0.into()));
        }
    }
}
