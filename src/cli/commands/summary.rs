//! `aotscope summary`

use crate::cli::args::{Listing, Log, Own};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::thresholds::Maturity;
use crate::coverage::Coverage;
use crate::error::Result;
use crate::inputs::Named;
use crate::summary::Summary;
use crate::training::{Section, Wanted};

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
    let named = Named { logs: &args.log.sources, own: &args.own.patterns, ..args.listing.named() };
    let sections = if named.logs.is_empty() { &[Section::Sources] } else { Coverage::SECTIONS };
    let (inputs, only) =
        args.listing.read(context, named, Wanted::optional(sections).with_count_of_strings())?;
    let training = inputs.training();
    let summary = Summary::of_only(training, &only, &args.maturity.thresholds());
    let summary = summary.and_then(|summary| match inputs.log() {
        Some(log) => Ok(summary.with_coverage(&Coverage::of(training, log)?)),
        None => Ok(summary),
    });
    context.print(summary.map_err(|error| error.at(source))?, args.listing.rows)
}
