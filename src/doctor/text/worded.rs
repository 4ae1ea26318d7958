//! A problem in words.

use serde::Serialize;

use crate::doctor::problem::Effect;
use crate::output::listed_up_to;

#[derive(Serialize)]
pub(super) struct Worded {
    pub kind: &'static str,
    pub effect: Effect,
    pub message: String,
    /// What training had.
    pub training: Option<String>,
    /// What this launch has.
    pub launch: Option<String>,
    pub fix: String,
}

impl Worded {
    pub fn had(self, training: impl ToString, launch: impl ToString) -> Self {
        Self { training: Some(training.to_string()), launch: Some(launch.to_string()), ..self }
    }
}

pub(super) fn entries(paths: &[impl std::fmt::Display]) -> String {
    if paths.is_empty() { "none".into() } else { listed_up_to(ENTRIES_SHOWN, paths.len(), paths) }
}

pub(super) const RETRAIN: &str = "or train again as this launch runs";
pub(super) const NO_ADAPTERS: &str = "-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching";

const ENTRIES_SHOWN: usize = 12;

impl Worded {
    pub fn new(effect: Effect, kind: &'static str, message: &str, fix: &str) -> Self {
        Self {
            kind,
            effect,
            message: message.into(),
            training: None,
            launch: None,
            fix: fix.into(),
        }
    }
}
