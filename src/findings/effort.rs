//! A bound on the analysis, which a tangled hierarchy or call graph could make quadratic or worse.

use std::cell::Cell;

use crate::error::{Cause, ErrorKind, Result};
use crate::training::Training;

const BASE_STEPS: u64 = 20_000_000;
const STEPS_PER_ITEM: u64 = 500;

pub(super) struct Effort(Cell<u64>);

impl Effort {
    pub fn for_run(training: &Training) -> Self {
        let profiles = training.methods.iter().filter_map(|method| method.profile.as_ref());
        let calls: usize = profiles.map(|profile| profile.calls.len()).sum();
        let items = training.methods.len() + training.classes.len() + calls;
        Self(Cell::new(BASE_STEPS + STEPS_PER_ITEM * items as u64))
    }

    /// Whether work may go on. Once it may not, all results are void.
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(steps as u64));
        self.0.get() > 0
    }

    pub fn require_enough(&self) -> Result<()> {
        if self.spend(0) { Ok(()) } else { Err(Tangled.into()) }
    }
}

/// The bound was reached.
#[derive(Debug, thiserror::Error)]
#[error("its classes or calls are too tangled to analyse")]
pub(crate) struct Tangled;

impl Cause for Tangled {
    fn kind(&self) -> ErrorKind {
        ErrorKind::TooLarge
    }

    fn remedy(&self) -> Option<String> {
        Some(
            ". Look for damage with `aotscope info CACHE --verify`, or use lower thresholds".into(),
        )
    }
}
