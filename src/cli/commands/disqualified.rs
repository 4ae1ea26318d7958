//! `aotscope disqualified`

use crate::analysis::precompiler::Disqualified;
use crate::analysis::score::{DisqualifiedInProduction, Score};
use crate::cli::args::{Listing, Log};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::error::Result;
use crate::model::Wanted;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    log: Log,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.listing.cache.source;
    let log = args.log.open(source)?;
    let sections = if log.is_some() { Score::SECTIONS } else { &[] };
    let (training, filter) = args.listing.read(context, Wanted::optional(sections))?;
    let Some(log) = log else {
        return context.print(Disqualified::of(training, &filter), args.listing.rows);
    };
    let lost = DisqualifiedInProduction::of(training, &log, &filter);
    context.print(lost.map_err(|error| error.at(source))?, args.listing.rows)
}
