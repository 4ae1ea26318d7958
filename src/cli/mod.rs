//! The command line: arguments in, exit code out.

mod args;
mod commands;
mod output;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use self::args::Cli;
use crate::model::printable::Printable;
use crate::report::remedy::with_remedy;

/// How a command ended, if it ran to its end.
enum Status {
    Done,
    CheckFailed,
}

impl Status {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::CheckFailed } else { Self::Done }
    }
}

/// Runs the `aotscope` command. It is public for the binary's sake, and no part of the API.
pub fn main() -> ExitCode {
    match commands::run(Cli::parse()) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            tell("error", &with_remedy(&error));
            ExitCode::from(2)
        }
    }
}

/// Writes to standard error, which may be closed too.
fn tell(label: &str, message: &impl ToString) {
    let lines: Vec<_> =
        message.to_string().split('\n').map(|line| Printable(line).to_string()).collect();
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
