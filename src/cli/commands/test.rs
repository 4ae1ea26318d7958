//! `aotscope test`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use crate::cases::{BadCase, ENDING, Tested, TestedCases};
use crate::cli::args::find_rule;
use crate::cli::context::Context;
use crate::cli::destination::replace_file;
use crate::cli::messages::warn;
use crate::cli::output::{self, Format, Rows, Status};
use crate::error::{Error, Result};
use crate::files::typed;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file NAME.case.toml, or a folder that is searched for them
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, required = true)]
    paths: Vec<PathBuf>,
    /// Write each NAME.snap that is missing or differs, unless the case's `expect` fails
    #[arg(long)]
    accept: bool,
    /// A built-in rule or a rule file, in place of the one that each case names
    #[arg(long)]
    rule: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Status> {
    if context.format == Format::Csv {
        return Err(output::not_offered(context.format));
    }
    let rule = args.rule.as_deref().map(find_rule).transpose()?;
    let mut paths = BTreeSet::new();
    for path in &args.paths {
        paths.extend(cases_at(path).map_err(|error| error.at(path.display()))?);
    }
    // Every case is read before any file is written, so a mistake in one leaves all as they were.
    let tested = paths.iter().map(|path| Tested::of(path, rule.as_ref(), &context.reading));
    let mut tested = tested.collect::<Result<Vec<_>>>()?;
    tested.iter().flat_map(|it| &it.warnings).for_each(|it| warn(it));
    for case in tested.iter_mut().filter(|it| args.accept && it.can_be_accepted()) {
        replace_file(&case.snap, &case.selection)?;
        case.mark_accepted();
    }

    let tested = TestedCases::from(tested);
    let status = Status::failed_if(!tested.passed);
    match context.format {
        Format::Junit => output::text_to_stdout(&tested.to_junit())?,
        // Whoever accepts a diff must have seen all of it.
        _ => context.print(tested, Rows { limit: None, all: true })?,
    };
    Ok(status)
}

fn cases_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        typed::open(path)?;
        return if is_case(path) { Ok(vec![path.into()]) } else { Err(BadCase::OtherName.into()) };
    }
    let (mut cases, mut folders) = (Vec::new(), vec![path.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).map_err(Error::unreadable)? {
            let entry = entry.map_err(Error::unreadable)?;
            // A link to a folder is not followed, since it can lead in a circle.
            if entry.file_type().map_err(Error::unreadable)?.is_dir() {
                folders.push(entry.path());
            } else if is_case(&entry.path())
                && !entry.file_name().as_encoded_bytes().starts_with(b".")
            {
                cases.push(entry.path());
            }
        }
    }
    if cases.is_empty() { Err(BadCase::NoneInFolder.into()) } else { Ok(cases) }
}

fn is_case(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(ENDING.as_bytes())
}
