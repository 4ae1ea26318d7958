//! `aotscope explain`

use std::path::PathBuf;

use crate::cli::args::{Input, Log, Own, find_rule};
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::cli::thresholds::Maturity;
use crate::error::{Error, Result};
use crate::explain::Explanations;
use crate::inputs::Named;
use crate::methods::NoMatch;
use crate::select::Rule;
use crate::training::{Pattern, Section, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// A method such as java.lang.String::indexOf, or a line from a stack trace, profile or javap; * is the wildcard
    pattern: Pattern,
    /// A built-in rule or a rule file to apply too, besides highest-level and top-level. Can be repeated
    #[arg(long)]
    rule: Vec<PathBuf>,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    own: Own,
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
    let named = Named { logs: &args.log.sources, own: &args.own.patterns, ..Named::cache(source) };
    let mut sections = Vec::from_iter(rules.iter().flat_map(Rule::sections));
    sections.extend(Section::OF_RECORDS);
    let inputs = context.read(named, Wanted::optional(&sections))?;
    let (training, thresholds) = (inputs.training(), args.maturity.thresholds());
    let explain = |pattern| {
        Explanations::of(training, pattern, &rules, inputs.log(), &thresholds)
            .map_err(|error| error.at(source))
    };
    let unqualified = args.pattern.in_any_package();
    let mut explanations = explain(&args.pattern)?;
    if explanations.is_empty() {
        explanations = explain(&unqualified)?;
    }
    if explanations.is_empty() {
        let miss = NoMatch::new(&args.pattern, training).with_near_names().with_class();
        return Err(Error::from(miss).at(source));
    }
    context.print(explanations, args.rows)
}
