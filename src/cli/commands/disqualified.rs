//! `aotscope disqualified`

use crate::analysis::precompiler::Disqualified;
use crate::cli::args::Listing;
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::error::Result;
use crate::model::Wanted;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (training, filter) = args.listing.read(context, Wanted::default())?;
    context.print(Disqualified::of(training, &filter), args.listing.rows)
}
