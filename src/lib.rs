//! Reads the training data in a JVM's AOT cache, and tells which methods Project Leyden's
//! precompiler would select at each level.
//!
//! # Snapshot-test a rule
//!
//! ```
//! use aotscope::{Rule, Training};
//!
//! let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
//! let selection = Rule::built_in("highest-level")?.select(&training)?;
//! let totals: Vec<_> = selection.passes().iter().map(|pass| pass.methods().len()).collect();
//! insta::assert_snapshot!(format!("{totals:?}"), @"[59, 27, 0, 112, 59]");
//! # Ok::<(), aotscope::Error>(())
//! ```
//!
//! A corner case needs no JVM:
//!
//! ```
//! use aotscope::{Rule, Training};
//!
//! let training = Training::from_snapshot(r#"{"format_version": 1, "methods": [
//!     {"method": "App::inlined()V", "highest_top_level": 3, "highest_level": 4}
//! ]}"#)?;
//! let rule = Rule::from_toml("mine", "[[pass]]\nlevel = 2\nhighest_top_level = [2, 3]")?;
//! insta::assert_snapshot!(rule.select(&training)?, @"
//! rule mine
//! level 2: 1 total
//!   App::inlined()V
//! ");
//! # Ok::<(), aotscope::Error>(())
//! ```
//!
//! # The other questions
//!
//! [`Cache`] opens a file, with or without training data. Each module below has the results of
//! one command, and an example. [`Render`] prints any result as its command does, and its JSON has
//! every detail of that result.
//!
//! # Features
//!
//! `cli` is the command, `html` the report as a page, `mimalloc` the command's allocator, and `zstd`
//! reads images whose layers are packed so. `web` is the work behind `aotscope.html`. A library needs none of them: depend on it with `default-features = false`.

// Some helpers serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod exercise;
mod inputs;
mod model;
mod read;
mod report;
// Only a build for WebAssembly has the functions that lead into it.
#[cfg(feature = "web")]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod web;

pub use analysis::precompiler::{RuleOutcome, SelectedPass, Selection};
pub use error::{Error, ErrorKind};
pub use model::Info;
pub use model::Loader;
pub use model::ProductionRun;
pub use model::Thresholds;
pub use model::{ClassPaths, FileKind};
pub use model::{CodeLevel, Rule};
pub use model::{Compile, Counts, Fact, InlineSize, Level, Method, Section, Training};
pub use model::{Filter, Pattern};
pub use read::cache::{Cache, Layout};
pub use report::Render;

/// The methods that the old rule drops, as `aotscope disqualified` lists them.
///
/// ```
/// use aotscope::lists::Disqualified;
/// use aotscope::{Filter, Render, Training};
///
/// let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// let csv = Disqualified::of(&training, &Filter::default()).to_csv().unwrap();
/// assert_eq!(csv.lines().count(), 1 + 89);
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod lists {
    pub use crate::analysis::precompiler::Disqualified;
}

/// What the interpreter and tier 3 code observed in a method.
///
/// ```
/// use aotscope::{Cache, Section};
///
/// let training = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?.training(&[Section::Profiles])?;
/// let method = training.methods().iter().find(|it| it.name() == "Planted$Pet::clean()I").unwrap();
/// assert_eq!(method.compiles().last().unwrap().level().number(), 4);
/// let call = &method.profile().unwrap().calls()[0];
/// assert_eq!((call.callee(), call.receivers().len()), ("Planted$Pet::legs()I", 2));
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod profile {
    pub use crate::model::{Call, Profile, Receiver};
}

/// What is in a cache, and what takes its space.
///
/// ```
/// use aotscope::Cache;
/// use aotscope::contents::{GroupBy, Size};
///
/// let contents = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?.contents()?;
/// let planted = contents.classes().iter().find(|class| class.name() == "Planted").unwrap();
/// assert_eq!(planted.source(), Some("planted.jar"));
/// assert_eq!(Size::of(&contents, GroupBy::Source, None).rows()[0].name(), "java.base");
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod contents {
    pub use crate::analysis::size::{GroupBy, Size, SizeRow};
    pub use crate::model::{CachedClass, Contents, MappedObject};
}

/// The text that a cache gives away.
///
/// ```
/// use aotscope::Cache;
/// use aotscope::strings::{StringList, StringOrigin};
///
/// let strings = Cache::open("tests/fixtures/leak/leak.aot.gz")?.strings()?;
/// let list = StringList::given_away(&strings);
/// let token = list.strings().iter().find(|it| it.text() == "tok_live_4eC39HqLyjWD").unwrap();
/// assert_eq!(token.origin(), StringOrigin::Training);
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod strings {
    pub use crate::analysis::listing::StringList;
    pub use crate::model::{HeapString, StringOrigin, Strings};
}

/// What production needed that the cache lacks.
///
/// ```
/// use aotscope::coverage::{Cause, Coverage};
/// use aotscope::{ProductionRun, Training};
///
/// let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Coverage::SECTIONS)?;
/// let run = ProductionRun::from_reader(&b"  812  170       3       Planted$Stub::area (2 bytes)"[..])?;
/// let coverage = Coverage::of(&training, &run)?;
/// let method = &coverage.untrained_methods().unwrap()[0];
/// assert_eq!((method.source(), method.cause()), (Some("planted.jar"), Cause::NeverTrained));
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod coverage {
    pub use crate::analysis::coverage::{Cause, Coverage, Missed};
    pub use crate::model::Recording;
}

/// Whether the training was good.
///
/// ```
/// use aotscope::summary::{Grade, Summary};
/// use aotscope::{Thresholds, Training};
///
/// let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// let summary = Summary::of(&training, &Thresholds::default())?;
/// assert_eq!((summary.verdict().grade(), summary.disqualified()), (Grade::WellTrained, 89));
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod summary {
    pub use crate::analysis::summary::{Grade, Summary, Verdict};
}

/// All that is known of a method, and why each rule takes or leaves it.
///
/// ```
/// use aotscope::explain::Explanations;
/// use aotscope::{Rule, Thresholds, Training};
///
/// let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// let (pattern, rules) = ("*::lostAtA2".parse()?, [Rule::built_in("highest-level")?]);
/// let found = Explanations::of(&training, &pattern, &rules, None, &Thresholds::default())?;
/// assert!(found.methods()[0].is_disqualified());
/// assert_eq!(found.methods()[0].rules()[0].levels().count(), 0);
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod explain {
    pub use crate::analysis::explain::{Explanation, Explanations};
}

/// Inlining problems that a cache carries into every production start.
///
/// ```
/// use aotscope::findings::{Evidence, Findings, Kind};
/// use aotscope::{Filter, Thresholds, Training};
///
/// let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Findings::SECTIONS)?;
/// let only = Filter::new(["Planted$Shape".parse()?]);
/// let found = Findings::of(&training, Kind::ALL, &only, &Thresholds::default())?;
/// let Evidence::PollutedBimorphic(site) = found.findings()[0].evidence() else { panic!() };
/// assert!(site.candidates().eq(["Planted$Stub"]));
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod findings {
    pub use crate::analysis::findings::{
        Evidence, Finding, Findings, ImmatureProfile, InliningBudget, Kind, OrderDependentInlining,
        PollutedBimorphic, ReceiverCounts,
    };
}

/// A file for `-XX:CompilerDirectivesFile` that keeps C2 from inlining callees known to be big.
///
/// ```
/// use aotscope::directives::{BigCallees, Directives};
/// use aotscope::{Filter, Thresholds, Training};
///
/// let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// let callees = BigCallees::of(&training, &Filter::default(), &Thresholds::default())?;
/// assert!(Directives::barring(&callees).to_string().contains("-Planted$Bloat.big(I)"));
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod directives {
    pub use crate::analysis::directives::BigCallees;
    pub use crate::report::directives::Directives;
}

/// What a stock JDK does with the training data in production.
///
/// ```
/// use aotscope::replay::Replay;
/// use aotscope::{Filter, ProductionRun, Training};
///
/// let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Replay::SECTIONS)?;
/// let run = ProductionRun::open("tests/fixtures/jdk25/production.log")?;
/// let replay = Replay::of(&training, &Filter::default(), Some(&run))?;
/// assert_eq!(replay.classes()[0].name(), "Planted$HarnessRequest");
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod replay {
    pub use crate::analysis::replay::{AwaitedClass, Replay};
}

/// What a rule would have spared production, and whether a real precompiler's log equals it.
///
/// ```
/// use aotscope::score::{Against, PrecompilerLog, Score};
/// use aotscope::{Filter, ProductionRun, Rule, Training};
///
/// let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// let run = ProductionRun::open("tests/fixtures/jdk25/compilations.txt.gz")?;
/// let (old, only) = (Rule::built_in("highest-level")?, Filter::new(["*::lostAtA2".parse()?]));
/// let score = Score::of(&old, &training, &run, &only)?;
/// assert!(score.to_string().contains("1 disqualified by inlining"));
///
/// let training = Training::open("tests/fixtures/selector-26/planted.aot.gz")?;
/// let log = PrecompilerLog::open("tests/fixtures/selector-26/highest-level.log.gz")?;
/// assert!(Against::of(&old, &training, &log)?.is_equal());
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod score {
    pub use crate::analysis::precompiler::Against;
    pub use crate::analysis::score::Score;
    pub use crate::model::PrecompilerLog;
}

/// What moved between the selections of two runs, or of two rules.
///
/// ```
/// use aotscope::diff::{Diff, Side};
/// use aotscope::{Filter, Rule, Training};
///
/// let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// let (old, new) = (Rule::built_in("highest-level")?, Rule::built_in("top-level")?);
/// let (old, new) = (Side::new(&training, &old), Side::new(&training, &new));
/// let diff = Diff::between(old, new, &Filter::default(), 0)?;
/// assert_eq!(diff.added().len(), training.disqualified().len());
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod diff {
    pub use crate::analysis::diff::{Change, Diff, Side};
}

/// Tests a run against an expectations file.
///
/// ```
/// use aotscope::check::{CheckOptions, Expectations};
/// use aotscope::{Cache, Thresholds};
///
/// let expectations = Expectations::open("tests/fixtures/v1/expectations.toml", &CheckOptions::default())?;
/// let training = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?.training(&expectations.sections())?;
/// assert!(expectations.check(&training, &Thresholds::default())?.passed());
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod check {
    pub use crate::analysis::check::Results;
    pub use crate::model::Expectations;
    pub use crate::read::CheckOptions;
}

/// Whether a launch will use a cache. `Launch::read` looks at files, and `Diagnosis::of` only compares.
///
/// ```no_run
/// use aotscope::Cache;
/// use aotscope::doctor::{Diagnosis, Launch, Outcome, Site};
///
/// let requirements = Cache::open("app.aot")?.requirements()?;
/// let command = ["java", "-XX:AOTCache=app.aot", "-jar", "app.jar"];
/// let launch = Launch::read(&command, &Site::of_this_process(), &requirements)?;
/// let diagnosis = Diagnosis::of(&requirements, &launch);
/// diagnosis.problems().iter().for_each(|problem| println!("{problem}"));
/// assert_eq!(diagnosis.outcome(), Outcome::Used);
/// # Ok::<(), aotscope::Error>(())
/// ```
///
/// An image, an installed application and a running process bring their own launch:
///
/// ```no_run
/// use aotscope::doctor::{Deployment, Diagnosis, ImageOptions, Outcome};
///
/// let image = Deployment::open("image.tar", &ImageOptions::default())?;
/// let examination = image.with_variable("JAVA_OPTS", "-Xmx2g").examine()?;
/// assert_eq!(Diagnosis::of_examination(&examination).outcome(), Outcome::Used);
/// # Ok::<(), aotscope::Error>(())
/// ```
pub mod doctor {
    pub use crate::analysis::doctor::{Diagnosis, Effect, Outcome, Problem};
    pub use crate::model::{Examination, Launch, Requirements};
    pub use crate::read::Deployment;
    pub use crate::read::image::ImageOptions;
    pub use crate::read::launch::Site;
}

/// Everything as one self-contained page.
///
/// ```
/// use aotscope::html::Overview;
/// use aotscope::{Section, Thresholds, Training};
///
/// let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Section::ALL)?;
/// let page = Overview::of(&training, None, None, &Thresholds::default())?.to_html();
/// assert!(page.contains("What the precompiler would select"));
/// # Ok::<(), aotscope::Error>(())
/// ```
#[cfg(feature = "html")]
pub mod html {
    pub use crate::analysis::overview::Overview;
}

/// Runs the Rust example of the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/rules.md")]
struct Manual;
