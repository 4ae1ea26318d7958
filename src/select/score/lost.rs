//! Which of the disqualified methods a production run really had to compile.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::requests::{requests, spares};
use crate::error::Result;
use crate::production::ProductionRun;
use crate::select::disqualified::{Case, Disqualified};
use crate::select::rule::Rule;
use crate::training::{Filter, Level, LevelSet, Method, Training};

/// The methods that the old rule drops, with those first that production had to compile.
#[derive(Debug, Serialize)]
pub(crate) struct DisqualifiedInProduction<'a> {
    pub(crate) total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) with_stored_code: Option<usize>,
    /// How many of them production compiled at the tier whose code they lose.
    pub(crate) had_to_compile: usize,
    pub(crate) cases: Vec<Case>,
    pub(crate) methods: Vec<LostMethod<'a>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LostMethod<'a> {
    #[serde(flatten)]
    pub method: &'a Method,
    pub had_to_compile: bool,
    pub production_levels: LevelSet,
}

impl<'a> DisqualifiedInProduction<'a> {
    /// Looks only at the methods that the filter admits.
    pub fn of(training: &'a Training, run: &ProductionRun, filter: &Filter) -> Result<Self> {
        let Disqualified { total, with_stored_code, cases, methods } =
            Disqualified::of(training, filter);
        let requests = requests(training, run, filter)?;
        let mut compiled_at = HashMap::<_, LevelSet>::default();
        for request in &requests {
            // What it loaded from the cache, it did not have to compile.
            let compiled = Level::COMPILED
                .into_iter()
                .filter(|&it| request.is_at(it) && !request.was_loaded_at(it));
            for (tier, record) in
                compiled.flat_map(|tier| request.records.iter().map(move |it| (tier, it)))
            {
                compiled_at.entry(&record.name).or_default().insert(tier);
            }
        }
        let in_production = |method: &'a Method| {
            let production_levels = compiled_at.get(&method.name).copied().unwrap_or_default();
            let had_to_compile = production_levels
                .iter()
                .any(|tier| spares(Rule::current().levels_by_keys(method), tier).is_some());
            LostMethod { method, had_to_compile, production_levels }
        };
        let mut methods: Vec<_> = methods.into_iter().map(in_production).collect();
        methods.sort_by_key(|it| {
            Reverse((it.had_to_compile, it.production_levels != LevelSet::default()))
        });
        Ok(Self {
            total,
            with_stored_code,
            had_to_compile: methods.iter().filter(|it| it.had_to_compile).count(),
            cases,
            methods,
        })
    }
}
