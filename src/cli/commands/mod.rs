//! The list of commands. Each has a file with its arguments and its run.

mod check;
mod classes;
mod completions;
mod coverage;
mod diff;
mod directives;
mod disqualified;
mod doctor;
mod explain;
mod findings;
mod info;
mod inline_sizes;
mod layout;
mod measure;
mod methods;
mod replay;
mod report;
mod rules;
mod select;
mod size;
mod snapshot;
mod strings;
mod summary;
mod test;

use clap::Subcommand;

use super::context::Context;
use super::output::Status;
use crate::error::Result;

macro_rules! example {
    ($($line:literal),+) => { concat!("Example:", $("\n  aotscope ", $line),+) };
}

/// Each question, and the first of the commands that answer it.
const QUESTIONS: [(&str, &str); 7] = [
    ("Will it be used?", "doctor"),
    ("Is it faster?", "measure"),
    ("What is in it?", "classes"),
    ("Was the training good?", "summary"),
    ("What would the precompiler select?", "select"),
    ("How do I gate it?", "check"),
    ("Other", "layout"),
];

/// The list of commands for `--help`, which clap cannot group.
pub(super) fn by_question(program: &clap::Command) -> String {
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut list = String::new();
    for command in program.get_subcommands() {
        if let Some((question, _)) =
            QUESTIONS.iter().find(|(_, first)| *first == command.get_name())
        {
            list += &format!("\n{header}{question}{header:#}\n");
        }
        list += &format!(
            "  {literal}{:14}{literal:#}{}\n",
            command.get_name(),
            command.get_about().unwrap_or_default()
        );
    }
    list
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Say whether a launch will use the cache, and give every reason against it
    #[command(after_help = example!("doctor image.tar --env JAVA_TOOL_OPTIONS=-Xmx2g", "doctor --pid 4711", "doctor app.aot -- java -Xmx2g -XX:AOTCache=app.aot -jar app.jar"))]
    Doctor(doctor::Args),
    /// Describe the file: its kind, JVM, flags, regions and class path
    #[command(after_help = example!("info app.aot --verify"))]
    Info(info::Args),
    /// Time a launch with the cache, without it, and without its profiles
    #[command(after_help = example!("measure app.aot -- java -jar app.jar", "measure app.aot --round '^round' -o times.html -- java -jar app.jar", "measure app.aot --ready Started --load ./requests.sh -- java -jar app.jar"))]
    Measure(measure::Args),
    /// List every class, with its jar, its bytes and its trained methods
    #[command(after_help = example!("classes app.aot --source 'jackson-*.jar'"))]
    Classes(classes::Args),
    /// Show what takes the space, by jar, package, class or kind of object
    #[command(after_help = example!("size app.aot --by package", "size app.aot --baseline old.aot"))]
    Size(size::Args),
    /// List the text that training and the build machine left in the file
    #[command(after_help = example!("strings app.aot", "strings app.aot --all --format csv"))]
    Strings(strings::Args),
    /// List what training recorded of each method, hottest first
    #[command(after_help = example!("methods app.aot --only 'com.example.*' --top 3", "methods app.aot --where 'own && traps > 0'"))]
    Methods(methods::Args),
    /// Show all that is known of a method, and why each rule selects it or not
    #[command(after_help = example!("explain app.aot java.lang.String::hashCode"))]
    Explain(explain::Args),
    /// Write everything as one self-contained HTML page
    #[command(after_help = example!("report app.aot --log production.log -o report.html"))]
    Report(report::Args),
    /// Grade the training run, and count what each rule would select
    #[command(after_help = example!("summary app.aot --own 'com.example.*'", "summary app.aot --log production.log"))]
    Summary(summary::Args),
    /// List what production ran and training did not, from a recording or logs
    #[command(after_help = example!("coverage app.aot --jfr production.jfr", "coverage app.aot --log production.log"))]
    Coverage(coverage::Args),
    /// Predict how an ordinary JDK will compile each method in production
    #[command(after_help = example!("replay app.aot --log production.log"))]
    Replay(replay::Args),
    /// List the inlining problems that the cache carries into production
    #[command(after_help = example!("findings app.aot --kind polluted-bimorphic"))]
    Findings(findings::Args),
    /// List how big the called methods were when C2 last compiled each method
    #[command(after_help = example!("inline-sizes app.aot --only 'java.util.HashMap::*'"))]
    InlineSizes(inline_sizes::Args),
    /// Write compiler directives that keep C2 from inlining big methods
    #[command(after_help = example!("directives app.aot -o directives.json"))]
    Directives(directives::Args),
    /// List the methods that the precompiler selects, beside the code that it stored
    #[command(after_help = example!("select app.aot --rule highest-level --level 2", "select app.aot --rule mine.toml --log production.log", "select app.aot --against assembly.log"))]
    Select(select::Args),
    /// List the methods that the old rule skips because they were inlined
    #[command(after_help = example!("disqualified app.aot --format csv"))]
    Disqualified(disqualified::Args),
    /// List the built-in rules, or print the file of one
    #[command(after_help = example!("rules top-level > mine.toml"))]
    Rules(rules::Args),
    /// Compare the selections of two runs, or of two rules
    #[command(after_help = example!("diff baseline.json app.aot --min-count 1000", "diff app.aot --new-rule mine.toml"))]
    Diff(diff::Args),
    /// Run the cases of a rule, and compare each with its stored selection
    #[command(after_help = example!("test examples/rules", "test cases --accept", "test cases --rule highest-level"))]
    Test(test::Args),
    /// Test a cache against an expectations file; exit with 1 if one fails
    #[command(after_help = example!("check --init run1.aot run2.aot run3.aot", "check app.aot --expect training.toml"))]
    Check(check::Args),
    /// Write the training data as JSON, which other commands take in place of the cache
    #[command(after_help = example!("snapshot app.aot --only 'com.example.*' -o baseline.json"))]
    Snapshot(snapshot::Args),
    /// Print where this JDK build keeps each field, as a file for --layout
    #[command(after_help = example!("layout app.aot -o mine.toml"))]
    Layout(layout::Args),
    /// Print shell completions
    #[command(after_help = example!("completions bash > ~/.local/share/bash-completion/completions/aotscope"))]
    Completions(completions::Args),
}

impl Command {
    /// `program` describes the whole command line, for completions.
    pub fn run(&self, context: &Context, program: fn() -> clap::Command) -> Result<Status> {
        match self {
            Self::Summary(args) => summary::run(args, context),
            Self::Info(args) => info::run(args, context),
            Self::Doctor(args) => doctor::run(args, context),
            Self::Measure(args) => measure::run(args, context),
            Self::Layout(args) => layout::run(args, context),
            Self::Classes(args) => classes::run(args, context),
            Self::Size(args) => size::run(args, context),
            Self::Strings(args) => strings::run(args, context),
            Self::Coverage(args) => coverage::run(args, context),
            Self::Methods(args) => methods::run(args, context),
            Self::Select(args) => select::run(args, context),
            Self::Disqualified(args) => disqualified::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::InlineSizes(args) => inline_sizes::run(args, context),
            Self::Rules(args) => rules::run(args, context),
            Self::Snapshot(args) => snapshot::run(args, context),
            Self::Diff(args) => diff::run(args, context),
            Self::Test(args) => test::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::Findings(args) => findings::run(args, context),
            Self::Directives(args) => directives::run(args, context),
            Self::Replay(args) => replay::run(args, context),
            Self::Report(args) => report::run(args, context),
            Self::Completions(args) => completions::run(args, program()),
        }
    }
}
