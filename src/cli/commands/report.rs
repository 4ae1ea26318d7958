//! `aotscope report`

use std::path::PathBuf;

use clap::ValueHint;

use crate::cli::args::{Input, Log, Own, Recordings, find_rule};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::thresholds::ThresholdArgs;
use crate::error::Result;
use crate::files::Source;
use crate::inputs::Named;
use crate::page::Overview;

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
    /// Draw the time that this rule spares too, beside top-level and highest-level. Can be repeated
    #[arg(long, requires = "log")]
    rule: Vec<PathBuf>,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let destination = context.destination(Some(&args.output))?;
    let rules = args.rule.iter().map(|it| find_rule(it)).collect::<Result<Vec<_>>>()?;
    let named = Named {
        cache: &args.cache.source,
        baseline: args.baseline.as_ref().map(|source| (source, Overview::WANTED_OF_BASELINE)),
        logs: &args.log.sources,
        recordings: &args.recordings.sources,
        own: &args.own.patterns,
    };
    let inputs = context.read(named, Overview::WANTED)?;
    destination.write_text(&inputs.to_html(&rules, &args.thresholds.thresholds())?)
}
