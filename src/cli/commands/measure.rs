//! `aotscope measure`

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, ValueHint};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use regex_automata::meta::Regex;

use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::error::{Error, Result};
use crate::files::Source;
use crate::measure::{Launches, MAX_ROUNDS, Plan, Rounds, Variant};
use crate::training::file_name;

const DEFAULT_ROUNDS_OF_LOAD: usize = 10;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("line").args(["round", "ready"])))]
pub(crate) struct Args {
    /// An .aot file
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath)]
    path: PathBuf,
    /// A round ends with each line of output that matches [default: the whole process is one round]
    #[arg(long, value_name = "REGEX", value_parser = regex)]
    round: Option<Regex>,
    /// For a service: the line that says that it is ready. --load finds its first group in $AOTSCOPE_READY
    #[arg(long, value_name = "REGEX", value_parser = regex, requires = "load")]
    ready: Option<Regex>,
    /// For a service: a shell command that does one round of work, such as a fixed number of requests
    #[arg(long, value_name = "COMMAND", requires = "ready")]
    load: Option<String>,
    /// Stop the launch after so many rounds [default: 10 with --load]
    #[arg(long, value_name = "N", requires = "line", value_parser = from_1_to(MAX_ROUNDS))]
    rounds: Option<usize>,
    /// How often each variant runs. More runs show smaller differences
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = from_1_to(1000))]
    runs: usize,
    /// Give up if one round takes longer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = from_1_to(24 * 60 * 60))]
    timeout: usize,
    /// Draw the rounds, as an HTML file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The command line of production, from `java` on, with or without -XX:AOTCache
    #[arg(last = true, required = true, value_name = "JAVA ARGS")]
    launch: Vec<String>,
}

fn from_1_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

fn regex(text: &str) -> Result<Regex, String> {
    Regex::new(text).map_err(|error| {
        error.syntax_error().map_or_else(|| error.to_string(), ToString::to_string)
    })
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let destination = context.destination(args.output.as_deref())?;
    if args.path.exists() && !args.path.is_file() {
        return Err(
            Error::invalid("the JVM needs the cache as a plain file").at(args.path.display())
        );
    }
    let source = Source::File(args.path.clone());
    let launches =
        Launches::check(|| context.reading.deployment(&source), &args.path, &args.launch)?;
    if args.output.is_some() {
        destination.require_writable_file()?;
    }

    let rounds = match (args.round.clone(), args.ready.clone().zip(args.load.clone())) {
        (Some(line), _) => Rounds::OfLines { line, most: args.rounds },
        (_, Some((ready, load))) => {
            Rounds::OfLoad { ready, load, count: args.rounds.unwrap_or(DEFAULT_ROUNDS_OF_LOAD) }
        }
        _ => Rounds::WholeProcess,
    };
    let plan =
        Plan { rounds, runs: args.runs, time_limit: Duration::from_secs(args.timeout as u64) };
    let bar = progress_bar(args.runs * Variant::ALL.len());
    let measurement = plan.carry_out(&launches, || bar.inc(1))?;
    drop(bar);

    let page =
        args.output.as_ref().map(|_| measurement.to_html(file_name(&args.path.to_string_lossy())));
    context.print(measurement, Rows::default())?;
    page.map_or(Ok(Status::Done), |page| destination.write_text(&page))
}

/// Only a terminal shows it.
fn progress_bar(runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} runs, {eta} left")
        .expect("it is a valid template");
    let bar = ProgressBar::new(runs as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}
