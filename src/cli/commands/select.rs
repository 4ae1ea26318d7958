//! `aotscope select`

use std::path::PathBuf;

use clap::ValueHint;

use crate::cli::args::{Listing, Log, Own, find_rule};
use crate::cli::context::Context;
use crate::cli::messages::warn_of_idle_exclusions;
use crate::cli::output::Status;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::inputs::Named;
use crate::select::{Against, CURRENT_RULE, Comparison, PrecompilerLog, Score};
use crate::training::{CodeLevel, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    /// A built-in rule or a rule file
    #[arg(long, default_value = CURRENT_RULE)]
    rule: PathBuf,
    /// Take only the passes of this level: 1 to 4 for A1 to A4, or 5 for preload code
    #[arg(long, value_name = "N")]
    level: Option<CodeLevel>,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    own: Own,
    /// Compare with the log of a real precompiler's assembly run; exit with 1 if it differs
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["log", "level", "patterns"])]
    against: Option<Source>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let (rule, source, rows) =
        (find_rule(&args.rule)?, &args.listing.cache.source, args.listing.rows);
    Source::require_one_standard_input(args.against.iter().chain([source]))?;
    let named = Named { logs: &args.log.sources, own: &args.own.patterns, ..args.listing.named() };
    let (inputs, filter) = args.listing.read(context, named, Wanted::optional(&rule.sections()))?;
    let training = inputs.training();
    warn_of_idle_exclusions(&rule, training);

    let at_source = |error: Error| error.at(source);
    if let Some(path) = &args.against {
        let logged = PrecompilerLog::from_source(path)?;
        let against = Against::of(&rule, training, &logged).map_err(at_source)?;
        let status = Status::failed_if(!against.is_equal());
        context.print(against, rows).map(|_| status)
    } else if let Some(log) = inputs.log() {
        let score = Score::of(&rule, training, log, &filter).map_err(at_source)?;
        context.print(args.level.into_iter().fold(score, Score::at_level), rows)
    } else {
        context
            .print(Comparison::of(&rule, training, args.level, &filter).map_err(at_source)?, rows)
    }
}
