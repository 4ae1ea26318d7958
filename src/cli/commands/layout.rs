//! `aotscope layout`

use crate::cli::args::{CacheFile, Format, Output, Rows};
use crate::cli::messages::note_inference;
use crate::cli::{Context, Status};
use crate::error::{Error, Result};
use crate::report::layout::MarkedLayout;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: CacheFile,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    if context.format == Format::Json && args.output.path.is_some() {
        return Err(Error::invalid(
            "-o writes the layout file, which is not JSON. Leave out -o or --format",
        ));
    }
    let destination = context.destination(args.output.path.as_deref(), &[source])?;
    let cache = context.open_cache(source)?;
    let layout = cache.layout()?;
    if layout.is_inferred() {
        note_inference(source, &Default::default());
    }
    let marked = MarkedLayout::from(layout.to_file());
    match context.format {
        Format::Json => context.print(marked, Rows::default()),
        _ => destination.write_text(&marked.toml),
    }
}
