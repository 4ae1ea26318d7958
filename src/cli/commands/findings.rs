//! `aotscope findings`

use crate::analysis::findings::{Findings, Kind};
use crate::cli::args::Listing;
use crate::cli::messages::warn_if_narrowed;
use crate::cli::thresholds::ThresholdArgs;
use crate::cli::values::kinds;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::training::Section;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    /// Keep to these kinds
    #[arg(long, value_delimiter = ',', value_parser = kinds())]
    kind: Vec<Kind>,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let kinds = if args.kind.is_empty() { Kind::ALL } else { &args.kind };
    let source = &args.listing.cache.source;
    // The sources only put the findings in order.
    let training =
        context.read_available(source, &[Findings::SECTIONS, &[Section::Sources]].concat())?;
    let filter = args.listing.only.filter(&[training]).map_err(|error| error.at(source))?;
    warn_if_narrowed(training);
    let findings = Findings::of(training, kinds, &filter, &args.thresholds.thresholds())
        .map_err(|error| error.at(source))?;
    context.print_list(findings, args.listing.rows)
}
