//! The work behind `aotscope.html`. It is to a browser what `cli` is to a terminal.
//!
//! The page's scripts are in `app/`. They send a request as JSON, and show the answer.

#[cfg(target_family = "wasm")]
mod exports;
mod inputs;
mod request;
mod rule_editor;
mod sorting;

use serde::Serialize;

pub(crate) use self::inputs::Files;
use self::inputs::{KeptInputs, require_cache};
use self::request::{Edit, Failure, Request, RuleChoice};
use self::rule_editor::EditedRule;
use self::sorting::FileRole;
use crate::error::Result;
use crate::output::Render;
use crate::select::{Applied, Comparison, Curve, Diff, Rule, Score, Side};
use crate::training::{Filter, Thresholds, Training};

/// Keeps what was read for the last request, so that a changed rule reads no file again.
pub(crate) struct Session<F> {
    files: F,
    inputs: KeptInputs,
}

impl<F: Files> Session<F> {
    pub fn new(files: F) -> Self {
        Self { files, inputs: KeptInputs::default() }
    }

    /// The error is a `Failure` as JSON.
    pub fn answer(&mut self, request: &[u8]) -> Result<String, String> {
        let request = serde_json::from_slice(request).expect("the page's script wrote it");
        self.run(request).map_err(|error| json(&Failure::from(error)))
    }

    fn run(&mut self, request: Request) -> Result<String> {
        let Self { files, inputs } = self;
        Ok(match request {
            Request::Rules => json(&RuleChoice::built_in()),
            Request::Role { file } => {
                let role =
                    FileRole::of(files.open(file.id)).map_err(|error| error.at(&file.name))?;
                json(
                    &role.map_or_else(
                        || require_cache(&file, files).map(|()| FileRole::Cache),
                        Ok,
                    )?,
                )
            }
            Request::Read { chosen } => {
                let read = inputs.read(&chosen, files)?;
                json(&Vec::from_iter(read.note().into_iter().chain(read.warnings())))
            }
            Request::Report { chosen } => {
                inputs.read(&chosen, files)?.to_html(&[], &Thresholds::default())?
            }
            Request::Edit { chosen, edit: Edit { base, name, text }, rows, filter } => {
                let (before, after) = (Rule::built_in(&base)?, Rule::from_toml(&name, &text)?);
                let read = inputs.read(&chosen, files)?;
                let (training, all) = (with_records(read.training())?, Filter::default());
                let mut diff = Diff::between(
                    Side::new(training, &before),
                    Side::new(training, &after),
                    &all,
                    0,
                )?;
                let mut curves = Vec::new();
                if let Some(log) = read.log().filter(|log| log.shows_compiles()) {
                    let [before, after] =
                        [Applied::of(&before, training)?, Applied::of(&after, training)?];
                    let score = |rule| Score::of_applied(rule, log, &all);
                    diff = diff.with_scores(&score(&before)?, &score(&after)?);
                    if log.shows_compile_time() {
                        curves = vec![Curve::of(&after, log)?, Curve::of(&before, log)?];
                    }
                }
                json(&EditedRule::of(
                    &diff,
                    &curves,
                    &after,
                    training,
                    &filter,
                    rows.unwrap_or(usize::MAX),
                ))
            }
            Request::Select { chosen, edit: Edit { name, text, .. } } => {
                let read = inputs.read(&chosen, files)?;
                let training = with_records(read.training())?;
                Comparison::of(&Rule::from_toml(&name, &text)?, training, None, &Filter::default())?
                    .to_json()
            }
        })
    }
}

/// A rule would select nothing from a cache without training data, which is no result.
fn with_records(training: &Training) -> Result<&Training> {
    match &training.origin.untrained {
        Some(why) => Err(why.clone().into()),
        None => Ok(training),
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it holds only text and numbers")
}
