//! `aotscope replay`

use crate::analysis::replay::Replay;
use crate::cli::args::{Listing, Log};
use crate::cli::{Context, Status};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    log: Log,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let log = args.log.open()?;
    let (training, filter) = context.read_listing(&args.listing, Replay::SECTIONS)?;
    context.print_list(Replay::of(training, &filter, log.as_ref())?, args.listing.rows)
}
