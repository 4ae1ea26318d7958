//! `aotscope info`

use crate::cache::inference;
use crate::cli::args::CacheFile;
use crate::cli::context::Context;
use crate::cli::messages::note_inference;
use crate::cli::output::{Rows, Status};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: CacheFile,
    /// Check the CRCs of the header and the regions; exit with 1 if one is damaged
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let info = context.reading.open(&args.cache.source)?.cache()?.info(args.verify)?;
    if info.is_inferred {
        note_inference(&inference(&args.cache.source, &Default::default()));
    }
    let is_damaged = info.is_damaged();
    context.print(info, args.rows)?;
    Ok(Status::failed_if(is_damaged))
}
