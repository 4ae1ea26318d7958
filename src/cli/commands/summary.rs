//! `aotscope summary`

use crate::analysis::coverage::Coverage;
use crate::analysis::summary::Summary;
use crate::cli::args::{Listing, Log, Own};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::thresholds::Maturity;
use crate::error::Result;
use crate::model::{Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.listing.cache.source;
    let log = args.log.open(source)?;
    let sections = if log.is_some() { Coverage::SECTIONS } else { &[Section::Sources] };
    let training = context.open(source)?.read_with_jars(Wanted::optional(sections))?;
    args.own.name_in(training);
    let only = args.listing.only.filter(&[training]).map_err(|error| error.at(source))?;
    let summary = Summary::of_only(training, &only, &args.maturity.thresholds());
    let summary = summary.and_then(|summary| match &log {
        Some(log) => Ok(summary.with_coverage(&Coverage::of(training, log)?)),
        None => Ok(summary),
    });
    context.print(summary.map_err(|error| error.at(source))?, args.listing.rows)
}
