//! `aotscope completions`

use crate::cli::output::{self, Status};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args, mut program: clap::Command) -> Result<Status> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "aotscope", &mut script);
    output::text_to_stdout(&String::from_utf8_lossy(&script))
}
