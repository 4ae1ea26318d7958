//! `aotscope size`

use clap::ValueHint;

use crate::analysis::size::{GroupBy, Size};
use crate::cli::args::{Input, Own, require_one_standard_input};
use crate::cli::context::Context;
use crate::cli::messages::tell;
use crate::cli::output::{Rows, Status};
use crate::cli::values::groupings;
use crate::error::Result;
use crate::model::{Records, Section, Training, Wanted};
use crate::read::Source;
use crate::report::error::untrained;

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
    require_one_standard_input([&args.cache.source].into_iter().chain(&args.baseline))?;
    let run = read(&args.cache.source, context)?;
    args.own.name_in(run);
    let baseline = args.baseline.as_ref().map(|source| read(source, context)).transpose()?;
    // A snapshot has relative paths, and the rows of both are matched by name.
    if baseline.as_ref().is_some_and(|it| !it.has_build_folders()) {
        run.leave_out_build_folders();
    }
    let size = Size::of(run.require_contents()?, args.by, baseline.and_then(|it| it.contents()));
    context.print(size.with_own_code_of(run), args.rows)
}

/// A run that has its contents.
fn read(source: &Source, context: &Context) -> Result<&'static mut Training> {
    let input = context.open(source)?;
    let wanted = Wanted::optional(&[Section::Sources, Section::Contents]);
    let run = input.read_with_jars(wanted.with_records(Records::Skipped))?;
    // A dynamic archive, or one of JDK 24, still has regions.
    if let Some(why) = &run.origin.untrained {
        tell(
            "warning",
            &format!(
                "{source}: its objects are unattributed, as they cannot be read: {}",
                untrained(why)
            ),
        );
        run.contents = Some(input.cache()?.contents_by_region()?);
        run.sections.insert(Section::Contents);
    }
    run.require_contents().map_err(|error| error.at(source))?;
    Ok(run)
}
