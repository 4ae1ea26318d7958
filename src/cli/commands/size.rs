//! `aotscope size`

use std::borrow::Cow;

use clap::ValueHint;

use crate::cli::args::{Input, Own};
use crate::cli::context::Context;
use crate::cli::messages::tell;
use crate::cli::output::{Rows, Status};
use crate::cli::values::groupings;
use crate::contents::{GroupBy, Size};
use crate::error::Result;
use crate::files::Source;
use crate::inputs::{Named, Run};
use crate::training::{Contents, Records, Section, Training, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// What to group the bytes by
    #[arg(long, default_value = "source", value_parser = groupings())]
    by: GroupBy,
    /// Show what grew since this cache, or this snapshot written --with contents
    #[arg(long, value_name = "OLD", value_hint = ValueHint::FilePath)]
    baseline: Option<Source>,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let wanted =
        Wanted::optional(&[Section::Sources, Section::Contents]).with_records(Records::Skipped);
    let baseline = args.baseline.as_ref().map(|source| (source, wanted));
    let named = Named { baseline, own: &args.own.patterns, ..Named::cache(&args.cache.source) };
    let inputs = context.read(named, wanted)?;
    for Run { name, training, .. } in [&inputs.run].into_iter().chain(&inputs.baseline) {
        if let Some(why) = &training.origin.untrained {
            tell(
                "warning",
                &format!("{name}: its objects are unattributed, as they cannot be read: {why}"),
            );
        }
    }
    // A snapshot has relative paths, and the rows of both are matched by name.
    let run = match &inputs.baseline {
        Some(old) if !old.training.has_build_folders() => inputs.training().to_shown(),
        _ => Cow::Borrowed(inputs.training()),
    };
    let contents = contents_of(&run, &inputs.run)?;
    let old = inputs.baseline.as_ref().map(|it| contents_of(&it.training, it)).transpose()?;
    context.print(Size::of(contents, args.by, old).with_own_code_of(&run), args.rows)
}

/// A dynamic archive, or one of JDK 24, still has regions.
fn contents_of<'a>(training: &'a Training, run: &'a Run) -> Result<&'a Contents> {
    match &run.regions {
        Some(regions) => regions.as_ref().map_err(Clone::clone),
        None => training.require_contents().map_err(|error| error.at(&run.name)),
    }
}
