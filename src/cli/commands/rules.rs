//! `aotscope rules`

use crate::cli::args::{Format, Rows};
use crate::cli::output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::rule::Rule;
use crate::report::{RuleList, RuleText};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule whose file to print
    name: Option<String>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let load = |name: &str| Ok(RuleText::of(&Rule::built_in(name)?, Rule::built_in_file(name)?));
    let rules = match &args.name {
        Some(name) if context.format == Format::Text => {
            return output::text_to_stdout(Rule::built_in_file(name)?);
        }
        Some(name) => vec![load(name)?],
        None => Rule::built_in_names().map(load).collect::<Result<_>>()?,
    };
    context.print_list(RuleList { rules }, Rows::default())
}
