//! The one definition of *blocked*.

use super::blame::Blame;
use super::dependency::{Awaited, awaited};
use super::policy::Prediction;
use crate::production::ProductionRun;
use crate::training::Method;

/// What is known of a class in production.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ClassState {
    Initialised,
    /// A log does not show it, which the JVM's own work in training may explain.
    NotInLog,
    /// The user says that production lacks it, so nothing excuses it.
    StatedMissing,
}

impl ClassState {
    pub fn by_log(is_in_log: bool) -> Self {
        if is_in_log { Self::Initialised } else { Self::NotInLog }
    }
}

/// What became of a method's early C2 compile in production.
#[derive(Debug)]
pub(crate) enum Wait<'t> {
    /// The method is due no early compile.
    NotDue,
    /// Its own class was never initialised.
    NeverRan,
    /// The method ran. It is *blocked* if there is a class to blame.
    Ran { blamed: Vec<Awaited<'t>>, excused: Vec<Awaited<'t>> },
}

impl<'t> Wait<'t> {
    pub fn of(
        blame: &Blame<'_>,
        method: &'t Method,
        state_of: impl Fn(&str) -> ClassState,
    ) -> Self {
        if !Prediction::of(method).early_c2 {
            return Self::NotDue;
        }
        if state_of(method.name.class()) != ClassState::Initialised {
            return Self::NeverRan;
        }
        let (mut blamed, mut excused) = (Vec::new(), Vec::new());
        for awaited in awaited(method) {
            match state_of(awaited.class.as_str()) {
                ClassState::Initialised => {}
                ClassState::NotInLog if !blame.falls_on(awaited) => {
                    excused.push(awaited);
                }
                ClassState::NotInLog | ClassState::StatedMissing => blamed.push(awaited),
            }
        }
        Self::Ran { blamed, excused }
    }

    pub fn in_run(blame: &Blame<'_>, method: &'t Method, run: &ProductionRun) -> Self {
        Self::of(blame, method, |class| ClassState::by_log(run.initialised(class)))
    }

    /// The classes that block the method.
    pub fn blamed(&self) -> &[Awaited<'t>] {
        match self {
            Self::Ran { blamed, .. } => blamed,
            Self::NotDue | Self::NeverRan => &[],
        }
    }
}
