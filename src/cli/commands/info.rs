//! `aotscope info`

use clap::ValueHint;

use crate::cli::args::Rows;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::read::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An .aot, .aotconf or .jsa file, plain or gzipped; - for standard input
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath)]
    source: Source,
    /// Check the CRCs of the header and the regions; exit with 1 if one is damaged
    #[arg(long)]
    verify: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let info = context.open_cache(&args.source)?.describe(args.verify)?;
    let is_damaged = info.damaged.as_ref().is_some_and(|parts| !parts.is_empty());
    context.print(info, Rows::default())?;
    Ok(Status::failed_if(is_damaged))
}
