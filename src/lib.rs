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
//! To test rules, depend on it with `default-features = false`. The feature `doctor` adds the modules `doctor` and
//! `check`, and opens container images. `html` adds the report as a page, and `zstd` reads images whose layers are
//! packed so. `cli` is the command, `mimalloc` its allocator, and `web` the work behind `aotscope.html`.

// Some helpers serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod cache;
#[cfg(feature = "cli")]
mod cases;
#[cfg(feature = "doctor")]
pub mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod contents;
pub mod coverage;
#[cfg(feature = "doctor")]
mod deployment;
pub mod directives;
#[cfg(feature = "doctor")]
pub mod doctor;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod exercise;
pub mod explain;
mod expression;
mod files;
pub mod findings;
mod inputs;
#[cfg(feature = "cli")]
mod measure;
mod methods;
mod output;
mod own;
#[cfg(feature = "html")]
mod page;
mod production;
pub mod replay;
mod select;
pub mod summary;
mod system;
mod training;

pub use crate::cache::{Cache, ClassPaths, FileKind, Info, Layout};
pub use crate::error::{Error, ErrorKind};
pub use crate::output::Render;
pub use crate::production::ProductionRun;
pub use crate::select::{Rule, RuleOutcome, SelectedPass, Selection};
pub use crate::training::{
    CodeLevel, Compile, Counts, Fact, Filter, InlineSize, Level, Loader, Method, Pattern, Section,
    StoredCode, Thresholds, Training,
};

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
    pub use crate::select::Disqualified;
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
    pub use crate::training::{Call, Profile, Receiver};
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
    pub use crate::cache::{HeapString, StringOrigin, Strings};
    pub use crate::contents::StringList;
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
    pub use crate::select::{Against, PrecompilerLog, Score};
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
    pub use crate::select::{Change, Diff, Side};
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
    pub use crate::page::Overview;
}

/// Runs the Rust example of the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/rules.md")]
struct Manual;
