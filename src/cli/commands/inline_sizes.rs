//! `aotscope inline-sizes`

use crate::cli::args::Listing;
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::error::Result;
use crate::methods::InlineSizes;
use crate::training::{Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (inputs, filter) = args.listing.read(
        context,
        args.listing.named(),
        Wanted::required(&[Section::InlineSizes]),
    )?;
    context.print(InlineSizes::of(inputs.training(), &filter), args.listing.rows)
}
