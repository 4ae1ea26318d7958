//! `aotscope summary`

use crate::cli::args::{Listing, Log, Own, Recordings};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::thresholds::Maturity;
use crate::coverage::Coverage;
use crate::error::Result;
use crate::inputs::Named;
use crate::summary::Summary;
use crate::training::{Filter, Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    recordings: Recordings,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.listing.cache.source;
    let (logs, recordings) = (&args.log.sources[..], &args.recordings.sources[..]);
    let named = Named { logs, recordings, own: &args.own.patterns, ..args.listing.named() };
    let sections = match (logs, recordings) {
        ([], []) => &[Section::Sources],
        ([], _) => Coverage::SECTIONS_FOR_SAMPLES,
        _ => Coverage::SECTIONS,
    };
    let (inputs, only) =
        args.listing.read(context, named, Wanted::optional(sections).with_count_of_strings())?;
    let training = inputs.training();
    let summary = Summary::of_only(training, &only, &args.maturity.thresholds());
    let summary = summary.and_then(|summary| match (inputs.log(), inputs.recording()) {
        (None, None) => Ok(summary),
        (log, recording) => Ok(summary.with_coverage(&Coverage::of_only(
            training,
            log,
            recording,
            &Filter::default(),
        )?)),
    });
    context.print(summary.map_err(|error| error.at(source))?, args.listing.rows)
}
