//! `aotscope check`

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueHint;

use crate::cache::inference;
use crate::check::{CheckOptions, Expectations, Starter, Worded, Written};
use crate::cli::args::{Log, Only, Own, find_rule};
use crate::cli::context::Context;
use crate::cli::destination::write_new_files;
use crate::cli::messages::{note_inference, tell_of_inputs, warn_of_idle_exclusions};
use crate::cli::output::{self, Format, Rows, Status};
use crate::cli::thresholds::ThresholdArgs;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::inputs::{Inputs, Named};
use crate::output::Report;
use crate::training::{Filter, Pattern, Records, Section, Training, Wanted};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An .aot or .aotconf file, a snapshot or a container image, plain or gzipped; - for standard input. --init takes several
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath, required = true)]
    caches: Vec<Source>,
    /// The expectations, in TOML [default with --init: training.toml]
    #[arg(long, value_name = "FILE", required_unless_present = "init")]
    expect: Option<PathBuf>,
    /// Write a first expectations file and its baselines from good trainings, instead of checking
    #[arg(long, conflicts_with_all = ["rule", "log"])]
    init: bool,
    /// With --init, guard these methods rather than own code. Can be repeated
    #[arg(long, value_name = "PATTERN")]
    only: Vec<Pattern>,
    #[command(flatten)]
    own: Own,
    /// A built-in rule or a rule file, in place of the one that the expectations name
    #[arg(long)]
    rule: Option<PathBuf>,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    rows: Rows,
    #[command(flatten)]
    thresholds: ThresholdArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let expect = args.expect.as_deref().unwrap_or(Path::new("training.toml"));
    match &args.caches[..] {
        caches if args.init => init(caches, expect, args, context),
        _ if !args.only.is_empty() => Err(Error::invalid("--only goes with --init")),
        [cache] => check(cache, expect, args, context),
        _ => Err(Error::invalid("`check` tests one cache. Only --init takes several")),
    }
}

fn check(source: &Source, expect: &Path, args: &Args, context: &Context) -> Result<Status> {
    let named = Named { logs: &args.log.sources, ..Named::cache(source) };
    Source::require_one_standard_input(named.logs.iter().chain([source]))?;
    let (rule, log) = (args.rule.as_deref().map(find_rule).transpose()?, named.read_log()?);
    let input = context.reading.open(source)?;
    let options = CheckOptions {
        rule,
        log,
        layout: context.reading.layout.clone(),
        requirements: None,
        input: Some(input.input.clone()),
        cache_path: source.path().map(Path::to_owned),
        image: context.reading.image.clone(),
        deployment: input.deployment.copy_with_own_files(),
    };
    input.cache().into_iter().try_for_each(|cache| cache.verify())?;
    let requirements = LazyCell::new(|| input.cache()?.stated_requirements().map(Arc::new));
    let mut expectations = Expectations::open_for(expect, &options, &|| requirements.clone())?;
    if !args.own.patterns.is_empty() {
        expectations.own = Filter::new(args.own.patterns.clone());
    }
    let sections = expectations.sections();
    let is_about_training = expectations.list.iter().any(|(_, it)| it.is_about_training());
    let records = match is_about_training {
        true => Records::Required,
        false => Records::Optional,
    };
    let empty = Training::empty();
    let training = match sections.is_empty() && !is_about_training {
        // Only the header is tested, so the rest need not be readable.
        true => &empty,
        false => {
            let run = input.read(Wanted::optional(&sections).with_records(records))?;
            let inputs = Inputs { run, baseline: None, log: options.log.clone(), recording: None };
            let inputs = Box::leak(Box::new(inputs.checked(Filter::default())?));
            tell_of_inputs(inputs);
            inputs.training()
        }
    };
    let mut baselines = expectations.list.iter().flat_map(|(_, it)| it.baselines());
    if let Some((path, baseline)) = baselines.find(|(_, it)| it.origin.is_inferred) {
        note_inference(&inference(&path.display(), &baseline.origin.open_fields));
    }
    warn_of_idle_exclusions(&expectations.rule, training);
    let results = expectations
        .check(training, &args.thresholds.thresholds())
        .map_err(|error| error.at(source))?;

    let mut worded = Worded::from(&results);
    if context.format == Format::Junit {
        args.rows.limit.into_iter().for_each(|limit| worded.truncate(limit));
        output::text_to_stdout(
            &worded.to_junit(&expect.file_name().unwrap_or_default().to_string_lossy()),
        )?;
    } else {
        context.print(worded, args.rows)?;
    }
    Ok(Status::failed_if(!results.passed()))
}

fn init(caches: &[Source], expect: &Path, args: &Args, context: &Context) -> Result<Status> {
    context.require_text_or_json()?;
    if expect == Path::new("-") || expect.extension().is_some_and(|it| it == "gz") {
        let message = "--init writes a TOML file and its baselines side by side, so --expect must name a plain file";
        return Err(Error::invalid(message));
    }
    let stem = expect.file_stem().unwrap_or_default().to_string_lossy();
    let names: Vec<_> =
        (1..=caches.len()).map(|number| format!("{stem}-baseline-{number}.json")).collect();
    let baselines: Vec<_> = names.iter().map(|name| expect.with_file_name(name)).collect();
    let mut paths = baselines.iter().map(PathBuf::as_path).chain([expect]);
    if let Some(existing) = paths.find(|path| path.exists()) {
        let message =
            "it exists, and --init replaces nothing. Delete it, or name another file with --expect";
        return Err(Error::invalid(message).at(existing.display()));
    }

    let read = |cache| {
        let named = Named { own: &args.own.patterns, ..Named::cache(cache) };
        Ok(context.read(named, Wanted::optional(&[Section::Sources]))?.training())
    };
    let runs = caches.iter().map(read).collect::<Result<Vec<_>>>()?;
    let starter = Starter::of(&runs, &Only { patterns: args.only.clone() }.filter(&runs)?)?;
    let mut files = Vec::new();
    for (run, path) in runs.into_iter().zip(&baselines) {
        let mut run = run.clone();
        run.narrow(&starter.methods());
        run.keep_only(&[]);
        files.push((path.clone(), run.to_snapshot()));
    }
    let toml = starter.to_toml(&names.iter().map(String::as_str).collect::<Vec<_>>());
    files.push((expect.into(), toml));
    write_new_files(&files)?;

    let written = Written {
        starter: &starter,
        expectations: expect.display().to_string(),
        baselines: baselines.iter().map(|path| path.display().to_string()).collect(),
    };
    context.print(written, Rows::default())
}
