//! `aotscope layout`

use crate::cache::inference;
use crate::cli::args::{CacheFile, Output};
use crate::cli::context::Context;
use crate::cli::messages::note_inference;
use crate::cli::output::{Format, Rows, Status};
use crate::error::{Error, Result};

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
    let destination = context.destination(args.output.path.as_deref())?;
    let input = context.reading.open(source)?;
    let file = input.cache()?.layout_file()?;
    if file.inference.is_some() {
        note_inference(&inference(source, &Default::default()));
    }
    match context.format {
        Format::Json => context.print(file, Rows::default()),
        _ => destination.write_text(&file.marked().toml),
    }
}
