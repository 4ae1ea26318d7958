//! `aotscope inline-sizes`

use crate::analysis::listing::InlineSizes;
use crate::cli::args::Listing;
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::error::Result;
use crate::model::{Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (training, filter) =
        args.listing.read(context, Wanted::required(&[Section::InlineSizes]))?;
    context.print(InlineSizes::of(training, &filter), args.listing.rows)
}
