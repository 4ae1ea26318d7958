//! Refuses to judge what a narrowed snapshot cannot show.

use std::path::PathBuf;

use super::error::CannotJudge;
use super::expectations::stated::Expectation;
use crate::error::Result;
use crate::files::Line;
use crate::training::{Filter, Training};

pub(super) fn require_enough(
    line: Line,
    expectation: &Expectation,
    training: &Training,
) -> Result<()> {
    let out_of_scope = |baseline: Option<&PathBuf>, run: &Training| {
        let baseline = baseline.map(|path| path.display().to_string());
        Err(CannotJudge::OutOfScope { line: line.0, baseline, patterns: run.narrowed_to.concat() }
            .into())
    };
    // Without `methods`, a baseline's own narrowing says what is guarded.
    let methods = expectation.methods().filter(|methods| !methods.patterns().is_empty());
    for (path, baseline) in expectation.baselines() {
        if methods.is_some_and(|methods| !baseline.scope().covers(methods)) {
            return out_of_scope(Some(path), baseline);
        }
    }

    let scope = training.scope();
    let is_enough = match expectation {
        // Narrowing can only lower its count.
        Expectation::AtLeast(_) => true,
        Expectation::Launch(..)
        | Expectation::Portable(_)
        | Expectation::MaxSize(_)
        | Expectation::Cached(_)
        | Expectation::NoText(..) => true,
        // A finding rests on the callers and callees of its method too.
        Expectation::MaxDisqualified(_) | Expectation::NoFinding(_) | Expectation::Coverage(..) => {
            scope.covers(&Filter::default())
        }
        Expectation::Spares(it, _) => scope.covers(&it.methods),
        Expectation::Selected(_) | Expectation::NotSelected(_) | Expectation::NotBlocked(..) => {
            methods.is_some_and(|methods| scope.covers(methods))
        }
        Expectation::Baseline(..) | Expectation::StillHot(..) => {
            let mut earlier = expectation.baselines().into_iter().flat_map(|(_, run)| &run.methods);
            earlier.all(|it| {
                scope.holds(&it.name) || methods.is_some_and(|only| !only.admits(&it.name))
            })
        }
    };
    if is_enough { Ok(()) } else { out_of_scope(None, training) }
}
