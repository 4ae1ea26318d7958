//! `aotscope findings`

use crate::cli::args::{Listing, Log, Own};
use crate::cli::context::Context;
use crate::cli::messages::warn_if_narrowed;
use crate::cli::output::Status;
use crate::cli::thresholds::ThresholdArgs;
use crate::cli::values::kinds;
use crate::error::Result;
use crate::findings::{Findings, Kind};
use crate::inputs::Named;
use crate::training::{Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    log: Log,
    /// Take only these kinds
    #[arg(long, value_delimiter = ',', value_parser = kinds())]
    kind: Vec<Kind>,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let kinds = if args.kind.is_empty() { Kind::ALL } else { &args.kind };
    let source = &args.listing.cache.source;
    // The sources tell which findings are in own code.
    let sections = [Findings::SECTIONS, &[Section::Sources]].concat();
    let named = Named { logs: &args.log.sources, own: &args.own.patterns, ..args.listing.named() };
    let (inputs, filter) = args.listing.read(context, named, Wanted::optional(&sections))?;
    let training = inputs.training();
    warn_if_narrowed(training);
    let findings =
        Findings::with_log(training, inputs.log(), kinds, &filter, &args.thresholds.thresholds())
            .map_err(|error| error.at(source))?;
    context.print(findings, args.listing.rows)
}
