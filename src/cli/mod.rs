//! The command line: arguments in, exit code out.

mod args;
mod commands;
mod context;
mod destination;
mod messages;
mod output;
mod pending;
mod progress;
mod thresholds;
mod values;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::Command;
use self::context::Context;
use self::messages::{tell_error, with_printable_values};
use self::output::{Format, Status};
use crate::deployment::ImageOptions;
use crate::files::opened;

/// See inside a JVM's AOT cache: its contents, its training, and what the precompiler would select
#[derive(Parser)]
#[command(
    name = "aotscope",
    bin_name = "aotscope",
    version,
    max_term_width = 100,
    after_help = "Terms:
  Tier         How a method is compiled. The quick compiler, C1, has tiers 1 to 3: tier 3 also
               collects a profile. The optimising compiler, C2, is tier 4
  Inlined      Compiled as a part of its caller. A top-level compile is one of the method on its own
  Precompiler  Project Leyden's compiler, which stores code in the cache. A rule says which methods
               it selects, and at which level: A1 to A4 is code like that of tiers 1 to 4

Example:
  aotscope summary app.aot"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to print the result; csv is for lists, junit for check and test
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 100)]
    format: Format,
    /// Read caches by this layout file, rather than by a built-in or inferred one
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    layout: Option<PathBuf>,
    /// In an image: read the cache at this path, whichever its launch names
    #[arg(long = "cache", global = true, value_name = "PATH", display_order = 102)]
    cache_in_image: Option<String>,
    /// In an archive of several images: read the one for this platform, such as linux/arm64
    #[arg(long, global = true, display_order = 103)]
    platform: Option<String>,
    /// In an archive of several images: read the one with this name
    #[arg(long, global = true, display_order = 104)]
    tag: Option<String>,
}

/// Runs the `aotscope` command. It is public for the binary's sake, and no part of the API.
pub fn main() -> ExitCode {
    let program = Cli::command();
    let options = program.get_styles().get_header();
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{}\n{options}Options:{options:#}\n{{options}}{{after-help}}",
        commands::by_question(&program)
    );
    let matches = program.help_template(template).try_get_matches();
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| with_printable_values(error).exit());
    opened::start_list();
    let image = ImageOptions {
        platform: cli.platform,
        tag: cli.tag,
        cache: cli.cache_in_image,
        show_progress: io::stderr().is_terminal().then_some(progress::show),
    };
    match Context::new(cli.format, cli.layout, image)
        .and_then(|context| cli.command.run(&context, Cli::command))
    {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            tell_error(&error);
            ExitCode::from(2)
        }
    }
}
