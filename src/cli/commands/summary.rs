//! `aotscope summary`

use crate::analysis::coverage::Coverage;
use crate::analysis::summary::Summary;
use crate::cli::args::{Listing, Log};
use crate::cli::thresholds::Maturity;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::training::Section;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.listing.cache.source;
    let log = args.log.open(source)?;
    let training = context.read_available(
        source,
        if log.is_some() { Coverage::SECTIONS } else { &[Section::Sources] },
    )?;
    let only = args.listing.only.filter(&[training]);
    let summary =
        only.and_then(|only| Summary::of_only(training, &only, &args.maturity.thresholds()));
    let summary = summary.and_then(|summary| match &log {
        Some(log) => Ok(summary.with_coverage(&Coverage::of(training, log)?)),
        None => Ok(summary),
    });
    context.print(summary.map_err(|error| error.at(source))?, args.listing.rows)
}
