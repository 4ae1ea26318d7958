//! `aotscope methods`

use clap::value_parser;

use crate::cli::args::Listing;
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::thresholds::Maturity;
use crate::cli::values::{allows, loader, topics};
use crate::error::Result;
use crate::methods::Methods;
use crate::summary::Topic;
use crate::training::{Loader, Method, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    /// Take only methods of these loaders: app, custom, platform, boot
    #[arg(long, value_delimiter = ',', value_parser = loader)]
    loader: Vec<Loader>,
    /// Take only methods whose highest top-level compile is at one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    top: Vec<u8>,
    /// Take only methods whose highest level, inlining included, is one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    highest: Vec<u8>,
    /// Take only the methods that `summary` counts under this topic
    #[arg(long, value_parser = topics())]
    topic: Option<Topic>,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (inputs, filter) = args.listing.read(context, args.listing.named(), Wanted::default())?;
    let training = inputs.training();
    let wanted = |method: &Method| {
        allows(&args.loader, method.loader)
            && allows(&args.top, method.highest_top_level().number())
            && allows(&args.highest, method.highest_level().number())
            && filter.admits(&method.name)
    };
    let methods = match args.topic {
        Some(topic) => topic.methods(training, &args.maturity.thresholds(), wanted),
        None => Ok(Methods::of(training, wanted)),
    };
    context.print(methods.map_err(|error| error.at(&args.listing.cache.source))?, args.listing.rows)
}
