//! `aotscope report`

use std::path::PathBuf;

use crate::analysis::overview::Overview;
use crate::cli::args::{Input, Log};
use crate::cli::thresholds::ThresholdArgs;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::training::Section;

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
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let inputs: Vec<_> = args.log.sources.iter().chain([source]).collect();
    let destination = context.destination(Some(&args.output), &inputs)?;
    let log = args.log.open(&args.cache.source)?;
    let training = context.read_available(source, Section::WITH_CONTENTS)?;
    let overview = Overview::of(training, log.as_ref(), &args.thresholds.thresholds());
    destination.write_text(&overview.map_err(|error| error.at(source))?.to_html())
}
