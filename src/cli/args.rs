//! The commands and their options.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint, value_parser};

use crate::analysis::findings::Kind;
use crate::model::pattern::Pattern;
use crate::model::rule::{CURRENT_RULE, CodeLevel};
use crate::model::thresholds::{InlineSmallCode, Thresholds};
use crate::model::training::{Loader, Section};
use crate::read::Source;

macro_rules! example {
    ($($line:literal),+) => { concat!("Example:", $("\n  aotscope ", $line),+) };
}

/// See inside a JVM's AOT cache: training data, precompiler selection, profiles and replay
#[derive(Parser)]
#[command(name = "aotscope", bin_name = "aotscope", version, max_term_width = 100, after_help = example!("summary app.aot"))]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print the result; csv is for lists
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 100)]
    pub format: Format,
    /// Read caches by this layout file, for a JVM build that is not built in
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    pub layout: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Judge the training run, and count what each rule would select
    #[command(after_help = example!("summary app.aot"))]
    Summary(Cache),
    /// Describe the file: its kind, JVM, flags, regions and class path
    #[command(after_help = example!("info app.aot --verify"))]
    Info(Info),
    /// List the training record of each method, hottest first
    #[command(after_help = example!("methods app.aot --only 'com.example.*' --top 3"))]
    Methods(Methods),
    /// List what each precompiler pass would take, in its order
    #[command(after_help = example!("select app.aot --rule highest-level --level 2"))]
    Select(Select),
    /// List the methods that the old rule drops because they were inlined
    #[command(after_help = example!("disqualified app.aot --format csv"))]
    Disqualified(Listing),
    /// Tell all that is known of a method, and why each rule takes or leaves it
    #[command(after_help = example!("explain app.aot java.lang.String::hashCode"))]
    Explain(Explain),
    /// List the callee sizes that each method's last C2 compile saw
    #[command(after_help = example!("inline-sizes app.aot --only 'java.util.HashMap::*'"))]
    InlineSizes(Listing),
    /// List the built-in rules, or print the file of one
    #[command(after_help = example!("rules top-level > mine.toml"))]
    Rules(Rules),
    /// Write the training data as versioned JSON, which other commands take in place of the cache
    #[command(after_help = example!("snapshot app.aot --only 'com.example.*' -o baseline.json"))]
    Snapshot(Snapshot),
    /// Compare the selections of two runs, or of two rules
    #[command(after_help = example!("diff baseline.json app.aot --min-count 1000", "diff app.aot --new-rule mine.toml"))]
    Diff(Diff),
    /// Test a cache against an expectations file; exit with 1 if one does not hold
    #[command(after_help = example!("check app.aot --expect training.toml"))]
    Check(Check),
    /// List the inlining problems that the cache carries into production, hottest first
    #[command(after_help = example!("findings app.aot --kind polluted-bimorphic"))]
    Findings(Findings),
    /// Write compiler directives that keep C2 from inlining callees known to be big
    #[command(after_help = example!("directives app.aot -o directives.json"))]
    Directives(Directives),
    /// Predict what a stock JDK does with each method in production, and which classes it waits for
    #[command(after_help = example!("replay app.aot --log production.log"))]
    Replay(Replay),
    /// Write everything as one self-contained HTML page
    #[command(after_help = example!("report app.aot -o report.html"))]
    Report(Report),
    /// Print shell completions
    #[command(after_help = example!("completions bash > ~/.local/share/bash-completion/completions/aotscope"))]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::StandardInput } else { Self::File(argument.into()) }
    }
}

#[derive(Args)]
pub(super) struct Cache {
    /// An .aot or .aotconf file or a snapshot, plain or gzipped; - for standard input
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath)]
    pub source: Source,
}

#[derive(Args)]
pub(super) struct Only {
    /// Keep to methods that match; * is the wildcard. Can be repeated
    #[arg(long = "only", value_name = "PATTERN")]
    pub patterns: Vec<Pattern>,
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct Rows {
    /// Cut each list after N rows [default: 20 in text, else none]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Cut no list
    #[arg(long, conflicts_with = "limit")]
    pub all: bool,
}

#[derive(Args)]
pub(super) struct Listing {
    #[command(flatten)]
    pub cache: Cache,
    #[command(flatten)]
    pub only: Only,
    #[command(flatten)]
    pub rows: Rows,
}

#[derive(Args)]
pub(super) struct Info {
    /// An .aot, .aotconf or .jsa file, plain or gzipped; - for standard input
    #[arg(value_name = "CACHE", value_hint = ValueHint::FilePath)]
    pub source: Source,
    /// Check the CRCs of the header and the regions; exit with 1 if one is damaged
    #[arg(long)]
    pub verify: bool,
}

#[derive(Args)]
pub(super) struct Methods {
    #[command(flatten)]
    pub listing: Listing,
    /// Keep to methods of these loaders: app, custom, platform, boot
    #[arg(long, value_delimiter = ',', value_parser = loader)]
    pub loader: Vec<Loader>,
    /// Keep to methods whose highest compile of their own is at one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    pub top: Vec<u8>,
    /// Keep to methods whose highest level, inlining included, is one of these tiers
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = value_parser!(u8).range(0..=4))]
    pub highest: Vec<u8>,
}

fn loader(name: &str) -> Result<Loader, serde::de::value::Error> {
    serde::Deserialize::deserialize(serde::de::value::StrDeserializer::new(name))
}

#[derive(Args)]
pub(super) struct Select {
    #[command(flatten)]
    pub listing: Listing,
    /// A built-in rule or a rule file
    #[arg(long, default_value = CURRENT_RULE)]
    pub rule: PathBuf,
    /// Keep to the passes that log this level; 5 is preload code
    #[arg(long, value_name = "N")]
    pub level: Option<CodeLevel>,
}

#[derive(Args)]
pub(super) struct Explain {
    #[command(flatten)]
    pub cache: Cache,
    /// A method such as java.lang.String::indexOf(II)I; the descriptor is optional and * is the wildcard
    pub pattern: Pattern,
    /// A built-in rule or a rule file to ask besides highest-level and top-level. Can be repeated
    #[arg(long)]
    pub rule: Vec<PathBuf>,
    #[command(flatten)]
    pub log: Log,
    #[command(flatten)]
    pub rows: Rows,
}

#[derive(Args)]
pub(super) struct Rules {
    /// The rule whose file to print
    pub name: Option<String>,
}

#[derive(Args)]
pub(super) struct Output {
    /// Write to this file rather than to standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Snapshot {
    #[command(flatten)]
    pub cache: Cache,
    #[command(flatten)]
    pub only: Only,
    /// Add these sections. Inline sizes are there by default; `findings` needs profiles and classes, `replay` dependencies
    #[arg(long, value_name = "SECTION", value_delimiter = ',')]
    pub with: Vec<Section>,
    /// Leave these sections out
    #[arg(long, value_name = "SECTION", value_delimiter = ',', hide_possible_values = true)]
    pub without: Vec<Section>,
    /// Add every section
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub(super) struct Diff {
    /// A cache or a snapshot
    #[arg(value_hint = ValueHint::FilePath)]
    pub old: Source,
    /// Another one [default: the same, under --new-rule]
    #[arg(value_hint = ValueHint::FilePath)]
    pub new: Option<Source>,
    /// A built-in rule or a rule file
    #[arg(long, default_value = CURRENT_RULE)]
    pub rule: PathBuf,
    /// The rule for the new side [default: that of --rule]
    #[arg(long, value_name = "RULE", required_unless_present = "new")]
    pub new_rule: Option<PathBuf>,
    /// Leave out methods whose profiled count is below N in both runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub min_count: u64,
    /// Exit with 1 if anything differs
    #[arg(long)]
    pub exit_code: bool,
    #[command(flatten)]
    pub only: Only,
    #[command(flatten)]
    pub rows: Rows,
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub cache: Cache,
    /// The expectations, in TOML
    #[arg(long, value_name = "FILE")]
    pub expect: PathBuf,
    /// A built-in rule or a rule file, in place of the one that the expectations name
    #[arg(long)]
    pub rule: Option<PathBuf>,
    #[command(flatten)]
    pub log: Log,
    #[command(flatten)]
    pub rows: Rows,
    #[command(flatten)]
    pub thresholds: Thresholds,
}

#[derive(Args)]
pub(super) struct Log {
    /// The -Xlog:training=debug output of a production run
    #[arg(id = "log", long, value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Findings {
    #[command(flatten)]
    pub listing: Listing,
    /// Keep to these kinds
    #[arg(long, value_delimiter = ',')]
    pub kind: Vec<Kind>,
    #[command(flatten)]
    pub thresholds: Thresholds,
}

#[derive(Args)]
pub(super) struct Directives {
    #[command(flatten)]
    pub cache: Cache,
    #[command(flatten)]
    pub only: Only,
    #[command(flatten)]
    pub inline_small_code: InlineSmallCode,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub(super) struct Replay {
    #[command(flatten)]
    pub listing: Listing,
    #[command(flatten)]
    pub log: Log,
}

#[derive(Args)]
pub(super) struct Report {
    #[command(flatten)]
    pub cache: Cache,
    /// The HTML file to write; - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub log: Log,
    #[command(flatten)]
    pub thresholds: Thresholds,
}
