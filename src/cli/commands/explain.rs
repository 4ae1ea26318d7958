//! `aotscope explain`

use std::path::PathBuf;

use crate::analysis::explain::Explanations;
use crate::analysis::no_match::NoMatch;
use crate::cli::args::{Input, Log, Rows, find_rule};
use crate::cli::thresholds::Maturity;
use crate::cli::{Context, Status};
use crate::error::Error;
use crate::error::Result;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::training::Section;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// A method such as java.lang.String::indexOf(II)I; the descriptor is optional and * is the wildcard
    pattern: Pattern,
    /// A built-in rule or a rule file to ask besides highest-level and top-level. Can be repeated
    #[arg(long)]
    rule: Vec<PathBuf>,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    rows: Rows,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let mut rules = vec![Rule::old().clone(), Rule::current().clone()];
    for name_or_path in &args.rule {
        let is_asked_already =
            rules[..2].iter().any(|rule| name_or_path.as_os_str() == rule.name());
        if !is_asked_already {
            rules.push(find_rule(name_or_path)?);
        }
    }
    let source = &args.cache.source;
    let training = context.read_available(source, Section::ALL)?;
    let (log, thresholds) = (args.log.open()?, args.maturity.thresholds());
    let explanations = Explanations::of(training, &args.pattern, &rules, log.as_ref(), &thresholds)
        .map_err(|error| error.at(source))?;
    if explanations.is_empty() {
        return Err(Error::invalid(NoMatch::of(&args.pattern, training).with_class()).at(source));
    }
    context.print(explanations, args.rows)
}
