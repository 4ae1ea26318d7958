//! `aotscope doctor`

use std::path::PathBuf;

use clap::ValueHint;

use crate::analysis::doctor::{Diagnosis, Outcome};
use crate::cli::args::CacheFile;
use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::error::Result;
use crate::model::Launch;
use crate::read::launch::Site;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cache: CacheFile,
    /// Resolve the launch's paths and links inside this folder, such as an unpacked image
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// The launch's working folder [default: the current one, or / with --root]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    workdir: Option<PathBuf>,
    /// Ask the JVM too: start the launch with --dry-run, for at most a minute. Its main method never runs, but its agents do
    #[arg(long, requires = "launch", conflicts_with = "root")]
    confirm: bool,
    #[command(flatten)]
    rows: Rows,
    /// The command line of production, from `java` on. Without --confirm it is never started
    #[arg(last = true, value_name = "JAVA ARGS")]
    launch: Vec<String>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let print = |diagnosis: Diagnosis<'_>| {
        let is_used = diagnosis.outcome() == Outcome::Used;
        context.print(diagnosis, args.rows).map(|_| Status::failed_if(!is_used))
    };
    let input = context.open(&args.cache.source)?;
    let cache = input.cache()?;
    if let Some(needed) = cache.size_before_cut() {
        return print(Diagnosis::of_cut_file(cache.size(), needed));
    }
    let damaged = cache.damaged_parts();
    if !damaged.is_empty() {
        return print(Diagnosis::of_damaged_file(damaged));
    }
    let requirements = cache.stated_requirements()?;
    let mut site = Site::of_this_process().with_workdir(args.workdir.clone().unwrap_or_default());
    if let Some(root) = &args.root {
        site = site.with_root(root);
    }
    if args.launch.is_empty() {
        let path = args.cache.source.path().filter(|_| args.workdir.is_none());
        print(Diagnosis::without_launch(&requirements, &site.recorded_files(&requirements, path)?))
    } else {
        let mut launch = Launch::read(&args.launch, &site, &requirements)?;
        if args.confirm {
            launch.confirm(args.cache.source.path())?;
        }
        print(Diagnosis::of(&requirements, &launch))
    }
}
