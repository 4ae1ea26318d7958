//! `aotscope report`

use std::path::PathBuf;

use clap::ValueHint;

use crate::analysis::overview::Overview;
use crate::cli::args::{Input, Log, Own, Recordings, require_one_standard_input};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::thresholds::ThresholdArgs;
use crate::error::Result;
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
    #[command(flatten)]
    recordings: Recordings,
    #[command(flatten)]
    own: Own,
    /// Show what changed since this cache or snapshot
    #[arg(long, value_name = "OLD", value_hint = ValueHint::FilePath)]
    baseline: Option<Source>,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let production = args.log.sources.iter().chain(&args.recordings.sources);
    require_one_standard_input(production.chain([source]).chain(&args.baseline))?;
    let destination = context.destination(Some(&args.output))?;
    let (log, recording) = (args.log.open(source)?, args.recordings.open([])?);
    let input = context.open(source)?;
    // Not every file has them, and the page says so.
    let requirements = input.cache().and_then(|cache| cache.stated_requirements()).ok();
    let training = input.read_with_jars(Overview::WANTED)?;
    args.own.name_in(training);
    training.leave_out_build_folders();

    let thresholds = args.thresholds.thresholds();
    let overview =
        Overview::with_production(training, log.as_ref(), recording.as_ref(), &thresholds);
    let mut overview = overview.map_err(|error| error.at(source))?.with_name(name_of(source));
    overview.requirements = requirements;
    if let Some(baseline) = &args.baseline {
        let old = context.open(baseline)?.read(Overview::WANTED_OF_BASELINE)?;
        old.leave_out_build_folders();
        overview = overview.with_baseline(name_of(baseline), old)?;
    }
    destination.write_text(&overview.to_html())
}

/// Without its folders, as the page may be passed on.
fn name_of(source: &Source) -> String {
    match source {
        Source::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        _ => source.to_string(),
    }
}
