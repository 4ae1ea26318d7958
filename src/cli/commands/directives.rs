//! `aotscope directives`

use crate::cli::args::{Input, Only, Output};
use crate::cli::context::Context;
use crate::cli::messages::{tell, warn_if_narrowed};
use crate::cli::output::Status;
use crate::cli::thresholds::InlineSmallCode;
use crate::directives::{BigCallees, Directives};
use crate::error::Result;
use crate::inputs::Named;
use crate::output::counted;
use crate::training::{Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    #[command(flatten)]
    only: Only,
    #[command(flatten)]
    inline_small_code: InlineSmallCode,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let destination = context.destination(args.output.path.as_deref())?;
    let training =
        context.read(Named::cache(source), Wanted::required(&[Section::InlineSizes]))?.training();
    let filter = args.only.filter(&[training]).map_err(|error| error.at(source))?;
    warn_if_narrowed(training);
    let callees = BigCallees::of(training, &filter, &args.inline_small_code.thresholds())?;
    let directives = Directives::barring(&callees);
    if directives.left_out() > 0 {
        let callees = counted(directives.left_out(), "callee");
        tell("note", &format!("left out {callees} whose name a directive cannot hold"));
    }
    destination.write_text(&directives.to_string())
}
