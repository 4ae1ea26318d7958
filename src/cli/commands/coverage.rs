//! `aotscope coverage`

use crate::analysis::coverage::Coverage;
use crate::cli::args::{Input, Log, Only, Own, Recordings};
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::error::{Error, Result};
use crate::model::{Filter, LOG_OPTION, Records, Section, Wanted};
use crate::read::Source;
use crate::report::prose::listed;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    #[command(flatten)]
    log: Log,
    /// Further logs, so that a shell's wildcard can follow --log
    #[arg(value_name = "FILE", requires = "log", hide = true)]
    more_logs: Vec<Source>,
    #[command(flatten)]
    recordings: Recordings,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    only: Only,
    #[command(flatten)]
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let logs = Log { sources: [&args.log.sources[..], &args.more_logs].concat() };
    let recording = args.recordings.open(logs.sources.iter().chain([source]))?;
    let run = logs.open(source)?;
    if run.is_none() && recording.is_none() {
        return Err(Error::invalid(format!(
            "coverage needs --jfr with a flight recording of production, or --log with a run that used the cache and had {LOG_OPTION}"
        )));
    }
    let sections = if run.is_some() { Coverage::SECTIONS } else { &[Section::Sources] };
    let wanted = Wanted::optional(sections).with_records(Records::Optional);
    let training = context.open(source)?.read_with_jars(wanted)?;
    args.own.name_in(training);

    // A pattern may well match no trained method: that is what production is to show.
    let only = Filter::new(args.only.patterns.clone());
    let coverage = Coverage::of_only(training, run.as_ref(), recording.as_ref(), &only);
    let coverage = coverage.map_err(|error| error.at(source))?;
    if coverage.is_empty() && !only.patterns().is_empty() {
        let patterns = listed(only.patterns());
        return Err(Error::invalid(format!(
            "production shows no class, compile or sample that matches {patterns}"
        )));
    }
    context.print(coverage, args.rows)
}
