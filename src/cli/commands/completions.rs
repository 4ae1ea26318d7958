//! `aotscope completions`

use clap::CommandFactory;

use crate::cli::{Cli, output};
use crate::cli::{Context, Status};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args, _: &Context) -> Result<Status> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "aotscope", &mut script);
    output::text_to_stdout(&String::from_utf8_lossy(&script))
}
