//! `aotscope classes`

use crate::cli::args::Input;
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::cli::values::{allows, loader};
use crate::contents::Classes;
use crate::error::{Error, Result};
use crate::inputs::Named;
use crate::training::{CachedClass, Loader, Pattern, Records, Section, Wanted, source_matcher};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: Input,
    /// Take only classes that match; * is the wildcard. Can be repeated
    #[arg(long, value_name = "PATTERN")]
    only: Vec<Pattern>,
    /// Take only the classes of these jars or modules; * is the wildcard. Can be repeated
    #[arg(long = "source", value_name = "JAR")]
    jars: Vec<String>,
    /// Take only classes of these loaders: app, custom, platform, boot
    #[arg(long, value_delimiter = ',', value_parser = loader)]
    loader: Vec<Loader>,
    #[command(flatten)]
    rows: Rows,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let source = &args.cache.source;
    let wanted = Wanted::required(&[Section::Contents]).with_records(Records::Skipped);
    let run = context
        .read(Named::cache(source), Wanted { optional: &[Section::Sources], ..wanted })?
        .training();
    let contents = run.require_contents().map_err(|error| error.at(source))?;

    let is_named = |pattern: &Pattern, class: &CachedClass| {
        pattern.matches_class(class.name()) || pattern.as_typed() == class.name()
    };
    let jars: Vec<_> = args.jars.iter().map(|jar| source_matcher(jar)).collect();
    if let Some(idle) = args
        .only
        .iter()
        .find(|pattern| !contents.classes.iter().any(|class| is_named(pattern, class)))
    {
        return Err(Error::invalid(format!("{idle} matches no class in the cache")).at(source));
    }
    if let Some(idle) = jars.iter().position(|matches| {
        !contents.classes.iter().any(|class| class.source().is_some_and(matches))
    }) {
        return Err(Error::invalid(format!(
            "no class in the cache is from `{}`. `aotscope summary` lists the jars",
            args.jars[idle]
        ))
        .at(source));
    }
    let wanted = |class: &CachedClass| {
        allows(&args.loader, class.loader)
            && (args.only.is_empty() || args.only.iter().any(|pattern| is_named(pattern, class)))
            && (jars.is_empty() || jars.iter().any(|matches| class.source().is_some_and(matches)))
    };
    context.print(Classes::of(contents, wanted), args.rows)
}
