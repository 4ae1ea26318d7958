//! `aotscope rules`

use crate::cli::context::Context;
use crate::cli::output::{self, Format, Rows, Status};
use crate::error::Result;
use crate::select::{BadRule, BuiltInRules, Rule};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule whose file to print
    name: Option<String>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    match &args.name {
        Some(name) if context.format == Format::Text => {
            output::text_to_stdout(Rule::built_in_file(name)?)
        }
        Some(name) => context.print(
            BuiltInRules::named(name).ok_or_else(|| BadRule::Name(name.clone()))?,
            Rows::default(),
        ),
        None => context.print(BuiltInRules::all(), Rows::default()),
    }
}
