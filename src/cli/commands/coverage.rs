//! `aotscope coverage`

use crate::cli::args::{Input, Log, Only, Own, Recordings};
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::coverage::Coverage;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::inputs::Named;
use crate::output::listed;
use crate::production::text::LOG_OPTION;
use crate::training::{Filter, Records, Wanted};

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
    let (logs, recordings) =
        (&[&args.log.sources[..], &args.more_logs].concat(), &args.recordings.sources);
    if logs.is_empty() && recordings.is_empty() {
        return Err(Error::invalid(format!(
            "coverage needs --jfr with a flight recording of production, or --log with a run that used the cache and had {LOG_OPTION}"
        )));
    }
    let sections =
        if logs.is_empty() { Coverage::SECTIONS_FOR_SAMPLES } else { Coverage::SECTIONS };
    let named = Named { logs, recordings, own: &args.own.patterns, ..Named::cache(source) };
    let inputs = context.read(named, Wanted::optional(sections).with_records(Records::Optional))?;

    // A pattern may well match no trained method: that is what production is to show.
    let only = Filter::new(args.only.patterns.clone());
    let coverage = Coverage::of_only(inputs.training(), inputs.log(), inputs.recording(), &only);
    let coverage = coverage.map_err(|error| error.at(source))?;
    if coverage.is_empty() && !only.patterns().is_empty() {
        let patterns = listed(only.patterns());
        return Err(Error::invalid(format!(
            "production shows no class, compile or sample that matches {patterns}"
        )));
    }
    context.print(coverage, args.rows)
}
