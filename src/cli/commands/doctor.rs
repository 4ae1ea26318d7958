//! `aotscope doctor`

use std::path::PathBuf;

use clap::ValueHint;

use crate::analysis::doctor::{Diagnosis, Outcome};
use crate::cli::args::{CacheFile, Rows};
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::model::acceptance::{Files, Launch, Requirements};
use crate::read::{Site, Source};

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
    /// The command line of production, from `java` on. It is never run
    #[arg(last = true, value_name = "JAVA ARGS")]
    launch: Vec<String>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    let print = |diagnosis: Diagnosis<'_>| {
        let is_used = diagnosis.outcome() == Outcome::Used;
        context.print_list(diagnosis, Rows::default()).map(|_| Status::failed_if(!is_used))
    };
    let cache = context.open_cache(&args.cache.source)?;
    if let Some(needed) = cache.size_before_cut() {
        return print(Diagnosis::of_cut_file(cache.size(), needed));
    }
    let requirements = cache.requirements()?;
    let mut site = Site::of_this_process().with_workdir(args.workdir.clone().unwrap_or_default());
    if let Some(root) = &args.root {
        site = site.with_root(root);
    }
    if args.launch.is_empty() {
        print(Diagnosis::without_launch(&requirements, &recorded_files(&requirements, site, args)?))
    } else {
        print(Diagnosis::of(&requirements, &Launch::read(&args.launch, &site, &requirements)?))
    }
}

/// A relative path that leads nowhere from here may start at the cache's folder.
fn recorded_files(cache: &Requirements, site: Site, args: &Args) -> Result<Files> {
    let survey = |site: &Site| site.survey(cache.locations.all().map(|it| it.path.as_str()));
    site.require_folders()?;
    let mut files = survey(&site)?;
    if let (Source::File(path), None) = (&args.cache.source, &args.workdir) {
        let folder = path.parent().unwrap_or(path);
        let folder = args.root.as_ref().map_or(Ok(folder), |root| folder.strip_prefix(root));
        if let Ok(folder) = folder {
            let mut beside = survey(&site.with_workdir(folder))?;
            beside.0.append(&mut files.0);
            files = beside;
        }
    }
    Ok(files)
}
