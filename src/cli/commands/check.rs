//! `aotscope check`

use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::args::{Input, Log, Rows, find_rule};
use crate::cli::messages::warn_of_idle_exclusions;
use crate::cli::thresholds::ThresholdArgs;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::expectations::Expectations;
use crate::read::CheckOptions;
use crate::report::check::Worded;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// The expectations, in TOML
    #[arg(long, value_name = "FILE")]
    expect: PathBuf,
    /// A built-in rule or a rule file, in place of the one that the expectations name
    #[arg(long)]
    rule: Option<PathBuf>,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    rows: Rows,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let options = CheckOptions {
        rule: args.rule.as_deref().map(find_rule).transpose()?,
        log: args.log.open(&args.cache.source)?.map(Arc::new),
        layout: context.layout.clone(),
    };
    let expectations = Expectations::open(&args.expect, &options)?;
    let source = &args.cache.source;
    let training = context.read_available(source, &expectations.sections())?;
    warn_of_idle_exclusions(expectations.rule(), training);
    let results = expectations
        .check(training, &args.thresholds.thresholds())
        .map_err(|error| error.at(source))?;
    context.print_list(Worded::from(&results), args.rows)?;
    Ok(Status::failed_if(!results.passed()))
}
