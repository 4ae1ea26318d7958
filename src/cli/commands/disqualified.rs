//! `aotscope disqualified`

use crate::analysis::precompiler::Disqualified;
use crate::cli::args::Listing;
use crate::cli::{Context, Status};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (training, filter) = context.read_listing(&args.listing, &[])?;
    context.print_list(Disqualified::of(training, &filter), args.listing.rows)
}
