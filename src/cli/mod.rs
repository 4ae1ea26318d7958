//! The command line: arguments in, exit code out.

mod args;
mod commands;
mod context;
mod destination;
mod messages;
mod output;
mod thresholds;
mod values;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::args::Format;
use self::commands::Command;
use self::context::Context;
use self::messages::tell;
use crate::report::remedy::with_remedy;

/// See inside a JVM's AOT cache: its contents, its training, and what the precompiler would select
#[derive(Parser)]
#[command(
    name = "aotscope",
    bin_name = "aotscope",
    version,
    max_term_width = 100,
    after_help = "Example:\n  aotscope summary app.aot"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to print the result; csv is for lists, junit for check
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 100)]
    format: Format,
    /// Read caches by this layout file, rather than by a built-in or inferred one
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    layout: Option<PathBuf>,
}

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
    let program = Cli::command();
    let options = program.get_styles().get_header();
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{}\n{options}Options:{options:#}\n{{options}}{{after-help}}",
        commands::by_question(&program)
    );
    let cli = Cli::from_arg_matches(&program.help_template(template).get_matches())
        .unwrap_or_else(|error| error.exit());
    match Context::new(cli.format, cli.layout).and_then(|context| cli.command.run(&context)) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            tell("error", &with_remedy(&error));
            ExitCode::from(2)
        }
    }
}
