//! `aotscope coverage`

use crate::analysis::coverage::Coverage;
use crate::cli::args::{Input, Log, Rows};
use crate::cli::{Context, Status};
use crate::error::{Error, Result};
use crate::model::production::LOG_OPTION;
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
    let training = context.read_any(source, Coverage::SECTIONS)?;
    context.print_list(Coverage::of(training, &run).map_err(|error| error.at(source))?, args.rows)
}
