//! `aotscope coverage`

use crate::analysis::coverage::Coverage;
use crate::cli::args::{Input, Log};
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::error::{Error, Result};
use crate::model::{LOG_OPTION, Records, Wanted};
use crate::read::Source;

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
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let logs = Log { sources: [&args.log.sources[..], &args.more_logs].concat() };
    let needs_log = || {
        Error::invalid(format!(
            "coverage needs --log, with a run that used the cache and had {LOG_OPTION}"
        ))
    };
    let run = logs.open(source)?.ok_or_else(needs_log)?;
    let wanted = Wanted::optional(Coverage::SECTIONS).with_records(Records::Optional);
    let training = context.open(source)?.read(wanted)?;
    context.print(Coverage::of(training, &run).map_err(|error| error.at(source))?, args.rows)
}
