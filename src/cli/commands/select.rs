//! `aotscope select`

use std::path::PathBuf;

use crate::analysis::precompiler::Comparison;
use crate::cli::args::{Listing, find_rule};
use crate::cli::context::Context;
use crate::cli::messages::warn_of_idle_exclusions;
use crate::cli::output::Status;
use crate::error::Result;
use crate::model::{CURRENT_RULE, CodeLevel, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    /// A built-in rule or a rule file
    #[arg(long, default_value = CURRENT_RULE)]
    rule: PathBuf,
    /// Keep to the passes that log this level; 5 is preload code
    #[arg(long, value_name = "N")]
    level: Option<CodeLevel>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let rule = find_rule(&args.rule)?;
    let (training, filter) = args.listing.read(context, Wanted::default())?;
    let comparison = Comparison::of(&rule, training, args.level, &filter);
    let comparison = comparison.map_err(|error| error.at(&args.listing.cache.source))?;
    warn_of_idle_exclusions(&rule, training);
    context.print(comparison, args.listing.rows)
}
