//! `aotscope methods`

use clap::value_parser;

use crate::cli::args::{Listing, Own};
use crate::cli::context::Context;
use crate::cli::output::{Format, Status};
use crate::cli::thresholds::Maturity;
use crate::cli::values::{allows, loader, topics};
use crate::error::Result;
use crate::expression::{Expression, MethodsWithVariables, Purpose, Variables};
use crate::inputs::Named;
use crate::methods::Methods;
use crate::summary::Topic;
use crate::training::{Filter, Loader, Method, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listing: Listing,
    /// Take only methods of these loaders: app, custom, platform, boot
    #[arg(long, value_delimiter = ',', value_parser = loader)]
    loader: Vec<Loader>,
    /// Take only methods whose highest top-level compile is at one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    top: Vec<u8>,
    /// Take only methods whose highest level, inlining included, is one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    highest: Vec<u8>,
    /// Take only the methods that `summary` counts under this topic
    #[arg(long, value_parser = topics())]
    topic: Option<Topic>,
    /// Take only methods for which this CEL expression holds. Its variables are the keys of the JSON
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    maturity: Maturity,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let condition = args.condition.as_ref().map(|it| Expression::new(it, Purpose::Condition, None));
    let condition = condition.transpose().map_err(|error| error.at("--where"))?;
    let mut sections = Vec::from_iter(condition.iter().flat_map(Expression::sections));
    if context.format == Format::Json {
        sections.extend(MethodsWithVariables::sections());
    }
    let named = Named { own: &args.own.patterns, ..args.listing.named() };
    let (inputs, filter) = args.listing.read(context, named, Wanted::optional(&sections))?;
    let training = inputs.training();
    let wanted = |method: &Method| {
        allows(&args.loader, method.loader)
            && allows(&args.top, method.highest_top_level().number())
            && allows(&args.highest, method.highest_level().number())
            && filter.admits(&method.name)
    };
    let methods = match args.topic {
        Some(topic) => topic.methods(training, &args.maturity.thresholds(), wanted),
        None => Ok(Methods::of(training, wanted)),
    };
    let variables = Variables::of(training, &Filter::default());
    let list = methods.and_then(|list| match &condition {
        Some(condition) => {
            let methods = condition.filter(&variables, list.methods)?;
            Ok(Methods { total: methods.len(), methods })
        }
        None => Ok(list),
    });
    let list = list.map_err(|error| error.at(&args.listing.cache.source))?;
    context.print(MethodsWithVariables { list, variables }, args.listing.rows)
}
