//! `aotscope report`

use std::path::PathBuf;

use clap::ValueHint;

use crate::analysis::overview::Overview;
use crate::cli::args::{Input, Log, require_one_standard_input};
use crate::cli::thresholds::ThresholdArgs;
use crate::cli::{Context, Status};
use crate::error::{Error, Result};
use crate::model::training::Section;
use crate::read::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// The HTML file to write; - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    log: Log,
    /// Show what changed since this cache or snapshot
    #[arg(long, value_name = "OLD", value_hint = ValueHint::FilePath)]
    baseline: Option<Source>,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let inputs: Vec<_> = args.log.sources.iter().chain([source]).chain(&args.baseline).collect();
    require_one_standard_input(inputs.iter().copied())?;
    let destination = context.destination(Some(&args.output), &inputs)?;
    let log = args.log.open(source)?;
    let input = context.open(source)?;
    // Not every file has them, and the page says so.
    let requirements = input.cache().and_then(|cache| cache.requirements()).ok();
    let training =
        context.decode(source, input, |cache| cache.training_if_any(Section::WITH_CONTENTS))?;

    let at_source = |error: Error| error.at(source);
    let mut overview = Overview::of(training, log.as_ref(), &args.thresholds.thresholds())
        .map_err(at_source)?
        .with_name(name_of(source));
    overview.requirements = requirements;
    if let Some(log) = &log {
        overview = overview.with_coverage(log).map_err(at_source)?;
    }
    if let Some(baseline) = &args.baseline {
        overview = overview
            .with_baseline(name_of(baseline), context.read_any(baseline, &[Section::Contents])?)?;
    }
    destination.write_text(&overview.to_html())
}

/// Without its folders, as the page may be passed on.
fn name_of(source: &Source) -> String {
    match source {
        Source::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        Source::StandardInput => source.to_string(),
    }
}
