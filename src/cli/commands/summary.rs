//! `aotscope summary`

use crate::analysis::summary::Summary;
use crate::cli::args::{Input, Rows};
use crate::cli::thresholds::Maturity;
use crate::cli::{Context, Status};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let training = context.read(&args.cache.source, &[])?;
    let summary = Summary::of(training, &args.maturity.thresholds());
    context.print(summary.map_err(|error| error.at(&args.cache.source))?, Rows::default())
}
