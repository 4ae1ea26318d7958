//! `aotscope methods`

use clap::value_parser;

use crate::analysis::listing::Methods;
use crate::analysis::summary::Topic;
use crate::cli::args::Listing;
use crate::cli::thresholds::Maturity;
use crate::cli::values::{allows, loader, topics};
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::training::{Fact, Loader, Method};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    /// Keep to methods of these loaders: app, custom, platform, boot
    #[arg(long, value_delimiter = ',', value_parser = loader)]
    loader: Vec<Loader>,
    /// Keep to methods whose highest compile of their own is at one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    top: Vec<u8>,
    /// Keep to methods whose highest level, inlining included, is one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    highest: Vec<u8>,
    /// Keep to the methods that `summary` counts under this topic
    #[arg(long, value_parser = topics())]
    topic: Option<Topic>,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (training, filter) = context.read_listing(&args.listing, &[])?;
    if args.topic.is_some() {
        training
            .require_facts(&[Fact::Counts, Fact::TrivialMethods])
            .map_err(|error| error.at(&args.listing.cache.source))?;
    }
    let thresholds = args.maturity.thresholds();
    let wanted = |method: &Method| {
        allows(&args.loader, method.loader)
            && allows(&args.top, method.highest_top_level().number())
            && allows(&args.highest, method.highest_level().number())
            && args.topic.is_none_or(|topic| topic.counts(method, training, &thresholds))
            && filter.admits(&method.name)
    };
    context.print_list(Methods::of(training, wanted), args.listing.rows)
}
