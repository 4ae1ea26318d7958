//! The arguments that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::context::Context;
use super::output::Rows;
use crate::error::Result;
use crate::files::Source;
use crate::inputs::{Inputs, Named};
use crate::methods::NoMatch;
use crate::own::own_pattern;
use crate::production::text::LOG_OPTION;
use crate::select::Rule;
use crate::training::{Filter, Pattern, Training, Wanted};

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::StandardInput } else { Self::File(argument.into()) }
    }
}

#[derive(Args)]
pub(super) struct Input {
    /// An .aot or .aotconf file, a snapshot or a container image, plain or gzipped; - for standard input
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath)]
    pub source: Source,
}

// For a command that cannot work from a snapshot. A doc comment would replace its help.
#[derive(Args)]
pub(super) struct CacheFile {
    /// An .aot, .aotconf or .jsa file or a container image, plain or gzipped; - for standard input
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath)]
    pub source: Source,
}

#[derive(Args)]
pub(super) struct Only {
    /// Take only methods that match; * is the wildcard. Can be repeated
    #[arg(long = "only", value_name = "PATTERN")]
    pub patterns: Vec<Pattern>,
}

#[derive(Args)]
pub(super) struct Listing {
    #[command(flatten)]
    pub cache: Input,
    #[command(flatten)]
    pub only: Only,
    #[command(flatten)]
    pub rows: Rows,
}

#[derive(Args)]
pub(super) struct Output {
    /// Write to this file rather than to standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Log {
    /// A log of a production run, plain or gzipped; - for standard input. Repeat it if one run wrote several files
    #[arg(id = "log", long, value_name = "FILE", value_hint = ValueHint::FilePath, long_help = log_help())]
    pub sources: Vec<Source>,
}

fn log_help() -> String {
    format!(
        "A log of a production run, plain or gzipped; - for standard input. Repeat it if one run wrote several files\n\n\
         To get one, start production with its cache and this option:\n{LOG_OPTION}"
    )
}

#[derive(Args)]
pub(super) struct Recordings {
    /// A flight recording of production, plain or gzipped; - for standard input. Several are added up
    #[arg(id = "jfr", long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub sources: Vec<Source>,
}

#[derive(Args)]
pub(super) struct Own {
    /// The team's own classes, such as 'com.example.*'. Can be repeated [default: the main class's jar]
    #[arg(id = "own", long, value_name = "PATTERN", value_parser = own_pattern)]
    pub patterns: Vec<Pattern>,
}

impl Listing {
    pub fn named(&self) -> Named<'_> {
        Named::cache(&self.cache.source)
    }

    /// The inputs, and the filter of `--only` for their run.
    pub fn read(
        &self,
        context: &Context,
        named: Named<'_>,
        wanted: Wanted<'_>,
    ) -> Result<(&'static Inputs, Filter)> {
        let inputs = &*context.read(named, wanted)?;
        Ok((
            inputs,
            self.only.filter(&[inputs.training()]).map_err(|error| error.at(&self.cache.source))?,
        ))
    }
}

impl Only {
    /// Refuses a pattern that matches nothing in any of the runs.
    pub fn filter(&self, runs: &[&Training]) -> Result<Filter> {
        let filter = Filter::new(self.patterns.clone());
        if let Some(miss) = NoMatch::first_in(&filter, runs) {
            return Err(miss.into());
        }
        Ok(filter)
    }
}

/// The value of a `--rule`.
pub(super) fn find_rule(name_or_path: &Path) -> Result<Rule> {
    Rule::find(name_or_path, Path::new(""))
}
