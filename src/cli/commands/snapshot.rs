//! `aotscope snapshot`

use std::mem;
use std::sync::Arc;

use crate::cli::args::{Input, Only, Output};
use crate::cli::context::Context;
use crate::cli::output::Status;
use crate::cli::values::sections;
use crate::error::Result;
use crate::inputs::Named;
use crate::training::{Section, Training, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    #[command(flatten)]
    only: Only,
    /// Add these sections. Inline sizes and sources are there by default; `findings` needs profiles and classes, `replay` dependencies
    #[arg(long, value_name = "SECTION", value_delimiter = ',', value_parser = sections())]
    with: Vec<Section>,
    /// Leave these sections out
    #[arg(long, value_name = "SECTION", value_delimiter = ',', value_parser = sections(), hide_possible_values = true)]
    without: Vec<Section>,
    /// Add every section
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let destination = context.destination(args.output.path.as_deref())?;
    let allowed = || Section::ALL.iter().copied().filter(|section| !args.without.contains(section));
    let is_asked_for = |section: &Section| args.all || args.with.contains(section);
    let required: Vec<_> = allowed()
        // `--all` works with a layout or a snapshot from before sources and contents, too.
        .filter(|section| {
            args.with.contains(section) || args.all && Section::OF_RECORDS.contains(section)
        })
        .collect();
    let kept: Vec<_> = allowed()
        .filter(|section| is_asked_for(section) || Section::DEFAULT.contains(section))
        .collect();

    let wanted = Wanted { required: &required, ..Wanted::optional(&kept) };
    let inputs = context.read(Named::cache(source), wanted.with_count_of_strings())?;
    let training = Arc::make_mut(&mut inputs.run.training);
    training.narrow(&args.only.filter(&[&*training]).map_err(|error| error.at(source))?);
    training.keep_only(&kept);
    destination.write(|out| mem::replace(training, Training::empty()).write_snapshot(out))
}
