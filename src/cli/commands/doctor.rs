//! `aotscope doctor`

use std::path::PathBuf;

use clap::ValueHint;

use crate::cli::context::Context;
use crate::cli::output::{Rows, Status};
use crate::deployment::Deployment;
use crate::doctor::{Diagnosis, Outcome};
use crate::error::{Error, Result};
use crate::files::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A container image, a folder from jpackage or Gradle, or an .aot file; - for standard input
    #[arg(value_name = "CACHE", value_hint = ValueHint::AnyPath, required_unless_present = "pid")]
    source: Option<Source>,
    /// Judge this running JVM instead. It only reads /proc, so it needs Linux
    #[arg(long, conflicts_with_all = ["source", "root", "workdir", "env", "confirm", "launch", "cache_in_image"])]
    pid: Option<u32>,
    /// A variable that the platform sets. Can be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// Resolve the launch's paths and links inside this folder, such as an unpacked image
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// The launch's working folder [default: the image's, the current one, or / with --root]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    workdir: Option<PathBuf>,
    /// Ask the JVM too: start the launch with --dry-run, for at most a minute. Its main method never runs, but its agents do
    #[arg(long, requires = "launch", conflicts_with = "root")]
    confirm: bool,
    /// An option that is not judged, and that you know to be harmless, such as -XX:CompileCommand. Can be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    accept: Vec<String>,
    /// Exit with 1 if there is no launch to judge
    #[arg(long)]
    require_launch: bool,
    #[command(flatten)]
    rows: Rows,
    /// The command line of production, from `java` on; an image has its own. Without --confirm it is never started
    #[arg(last = true, value_name = "JAVA ARGS")]
    launch: Vec<String>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let mut deployment = match &args.source {
        Some(source) => context.reading.deployment(source)?,
        None => Deployment::of_process(args.pid.expect("clap requires one of the two"))?,
    };
    if let Some(root) = &args.root {
        deployment = deployment.with_root(root)?;
    }
    deployment = args.workdir.iter().fold(deployment, Deployment::with_workdir);
    for variable in &args.env {
        // Checked here, because clap would quote the word, which may be a secret.
        let parts = variable.split_once('=').filter(|(name, _)| !name.is_empty());
        let (name, value) = parts.ok_or_else(|| Error::invalid("write --env as NAME=VALUE"))?;
        deployment = deployment.with_variable(name, value);
    }
    if !args.launch.is_empty() {
        deployment = deployment.with_command(&args.launch);
    }
    let mut examination = deployment.examine()?;
    if args.confirm {
        examination.confirm(args.source.as_ref().and_then(Source::path))?;
    }
    let diagnosis = Diagnosis::of_examination(&examination).accepting(&args.accept);
    let passes = match diagnosis.outcome() {
        // Without a launch, it was only asked what the cache needs.
        Outcome::Unknown => diagnosis.lacks_launch() && !args.require_launch,
        outcome => outcome == Outcome::Used,
    };
    context.print(diagnosis, args.rows).map(|_| Status::failed_if(!passes))
}
