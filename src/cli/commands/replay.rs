//! `aotscope replay`

use crate::analysis::replay::Replay;
use crate::cli::args::{Listing, Log};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::error::Result;
use crate::model::{Section, Wanted};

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
    // The classes tell whether the log is of this program.
    let wanted =
        if log.is_some() { &[Section::Dependencies, Section::Classes] } else { Replay::SECTIONS };
    let (training, filter) = args.listing.read(context, Wanted::optional(wanted))?;
    let replay = Replay::of(training, &filter, log.as_ref());
    context.print(replay.map_err(|error| error.at(source))?, args.listing.rows)
}
