//! `aotscope disqualified`

use crate::cli::args::{Listing, Log};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::error::Result;
use crate::inputs::Named;
use crate::select::{Disqualified, DisqualifiedInProduction};
use crate::training::Wanted;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    log: Log,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.listing.cache.source;
    let named = Named { logs: &args.log.sources, ..args.listing.named() };
    let (inputs, filter) = args.listing.read(context, named, Wanted::default())?;
    let training = inputs.training();
    let Some(log) = inputs.log() else {
        return context.print(Disqualified::of(training, &filter), args.listing.rows);
    };
    let lost = DisqualifiedInProduction::of(training, log, &filter);
    context.print(lost.map_err(|error| error.at(source))?, args.listing.rows)
}
