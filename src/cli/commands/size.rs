//! `aotscope size`

use clap::ValueHint;

use crate::analysis::size::{GroupBy, Size};
use crate::cli::args::{Input, require_one_standard_input};
use crate::cli::context::Context;
use crate::cli::messages::tell;
use crate::cli::output::{Rows, Status};
use crate::cli::values::groupings;
use crate::error::Result;
use crate::model::{Contents, Records, Section, Wanted};
use crate::read::Source;
use crate::report::error::untrained;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// What the rows are
    #[arg(long, default_value = "source", value_parser = groupings())]
    by: GroupBy,
    /// Show what grew since this cache, or this snapshot written --with contents
    #[arg(long, value_name = "OLD", value_hint = ValueHint::FilePath)]
    baseline: Option<Source>,
    #[command(flatten)]
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    require_one_standard_input([&args.cache.source].into_iter().chain(&args.baseline))?;
    let contents = read(&args.cache.source, context)?;
    let baseline = args.baseline.as_ref().map(|source| read(source, context)).transpose()?;
    context.print(Size::of(contents, args.by, baseline), args.rows)
}

fn read(source: &Source, context: &Context) -> Result<&'static Contents> {
    let input = context.open(source)?;
    let run = input.read(Wanted::optional(&[Section::Contents]).with_records(Records::Skipped))?;
    // A dynamic archive, or one of JDK 24, still has regions.
    if let Some(why) = &run.origin.untrained {
        tell(
            "warning",
            &format!(
                "{source}: its objects are unattributed, as they cannot be read: {}",
                untrained(why)
            ),
        );
        return Ok(run.contents.insert(input.cache()?.contents_by_region()?));
    }
    run.require_contents().map_err(|error| error.at(source))
}
