//! `aotscope diff`

use std::path::PathBuf;

use clap::ValueHint;

use crate::cli::args::{Log, Only, Own, find_rule};
use crate::cli::context::Context;
use crate::cli::messages::warn_of_idle_exclusions;
use crate::cli::output::{Rows, Status};
use crate::error::Result;
use crate::files::Source;
use crate::inputs::Named;
use crate::select::{CURRENT_RULE, Diff, Score, Side};
use crate::training::Wanted;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A cache or a snapshot
    #[arg(value_hint = ValueHint::FilePath)]
    old: Source,
    /// Another one [default: the same, under --new-rule]
    #[arg(value_hint = ValueHint::FilePath)]
    new: Option<Source>,
    /// A built-in rule or a rule file
    #[arg(long, default_value = CURRENT_RULE)]
    rule: PathBuf,
    /// The rule for the new side [default: that of --rule]
    #[arg(long, value_name = "RULE", required_unless_present = "new")]
    new_rule: Option<PathBuf>,
    /// Leave out methods whose profiled count is below N in both runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_count: u64,
    /// Exit with 1 if the selected methods differ
    #[arg(long)]
    exit_code: bool,
    /// With --exit-code, exit with 1 also if only their order differs
    #[arg(long, requires = "exit_code")]
    order: bool,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    only: Only,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let old_rule = find_rule(&args.rule)?;
    let new_rule = args.new_rule.as_deref().map(find_rule).transpose()?;
    let sections = Vec::from_iter(new_rule.iter().chain([&old_rule]).flat_map(|it| it.sections()));
    let baseline = args.new.as_ref().map(|new| (new, Wanted::optional(&sections)));
    let named = Named {
        logs: &args.log.sources,
        baseline,
        own: &args.own.patterns,
        ..Named::cache(&args.old)
    };
    let inputs = context.read(named, Wanted::optional(&sections))?;
    let old_run = inputs.training();
    let new_run = inputs.baseline.as_ref().map_or(old_run, |run| &run.training);
    warn_of_idle_exclusions(&old_rule, old_run);
    new_rule.iter().for_each(|rule| warn_of_idle_exclusions(rule, new_run));

    let filter = args.only.filter(&[old_run, new_run])?;
    let (old, new) =
        (Side::new(old_run, &old_rule), Side::new(new_run, new_rule.as_ref().unwrap_or(&old_rule)));
    let mut diff = Diff::between(old, new, &filter, args.min_count)?;
    if let Some(log) = inputs.log() {
        let sides = [(old, &args.old), (new, args.new.as_ref().unwrap_or(&args.old))];
        let [old, new] = sides.map(|(side, source)| {
            Score::of(side.rule, side.training, log, &filter).map_err(|error| error.at(source))
        });
        diff = diff.with_scores(&old?, &new?);
    }
    let status =
        Status::failed_if(args.exit_code && !diff.is_empty() || args.order && !diff.keeps_order());
    context.print(diff, args.rows)?;
    Ok(status)
}
