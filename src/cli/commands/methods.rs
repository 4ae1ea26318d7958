//! `aotscope methods`

use clap::value_parser;

use crate::analysis::listing::Methods;
use crate::cli::args::Listing;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::training::{Loader, Method};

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
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (training, filter) = context.read_listing(&args.listing, &[])?;
    let wanted = |method: &Method| {
        allows(&args.loader, method.loader)
            && allows(&args.top, method.highest_top_level().number())
            && allows(&args.highest, method.highest_level().number())
            && filter.admits(&method.name)
    };
    context.print_list(Methods::of(training, wanted), args.listing.rows)
}

fn loader(name: &str) -> Result<Loader, serde::de::value::Error> {
    serde::Deserialize::deserialize(serde::de::value::StrDeserializer::new(name))
}

fn allows<T: PartialEq>(wanted: &[T], value: T) -> bool {
    wanted.is_empty() || wanted.contains(&value)
}
