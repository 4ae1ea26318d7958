//! `aotscope strings`

use crate::cli::args::CacheFile;
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::contents::StringList;
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: CacheFile,
    /// Also list the strings that the classes, the manifests and the JDK's own set-up explain
    #[arg(long)]
    all: bool,
    /// Show at most N rows of each list [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let strings = context.reading.open(&args.cache.source)?.cache()?.strings()?;
    let list = if args.all { StringList::all(&strings) } else { StringList::given_away(&strings) };
    // Any row could be the secret, so none is left out unasked.
    context.print(list, Rows { limit: args.limit, all: args.limit.is_none() })
}
