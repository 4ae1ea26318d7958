//! `aotscope inline-sizes`

use crate::analysis::listing::InlineSizes;
use crate::cli::args::Listing;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::training::Section;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (training, filter) = context.read_listing(&args.listing, &[Section::InlineSizes])?;
    context.print_list(InlineSizes::of(training, &filter), args.listing.rows)
}
