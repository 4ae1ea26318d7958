//! What a training run must achieve, as an expectations file states it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::tolerance::Tolerance;
use crate::cache::Requirements;
use crate::check::search::result::Search;
use crate::deployment::Examination;
use crate::files::{ByteSize, FormatVersion, Line, OneOrMore, Percent};
use crate::findings::Kind;
use crate::production::{ProductionRun, Recording};
use crate::select::Rule;
use crate::training::{CodeLevel, Filter, Level, Training};

/// An expectations file, with the rule, baselines and logs that it names.
#[derive(Debug)]
pub struct Expectations {
    pub(crate) rule: Rule,
    pub(crate) own: Filter,
    pub(crate) list: Vec<(Line, Expectation)>,
}

/// What a training run must achieve. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Expectations")]
pub(crate) struct ExpectationsFile {
    #[serde(default, rename = "format_version")]
    _format_version: FormatVersion,
    /// A built-in rule or a rule file. By default, `top-level`.
    #[schemars(with = "Option<PathBuf>")]
    pub rule: Option<Spanned<PathBuf>>,
    /// The team's own classes. By default, those of the main class's jar.
    #[serde(default)]
    pub own: Filter,
    /// The most methods that the old rule may drop.
    #[schemars(with = "Option<usize>")]
    pub max_disqualified: Option<Spanned<usize>>,
    /// No stored code can crash on an older CPU.
    #[schemars(with = "Option<bool>")]
    pub portable: Option<Spanned<bool>>,
    /// The most that the file may have, unpacked.
    #[schemars(with = "Option<ByteSize>")]
    pub max_size: Option<Spanned<ByteSize>>,
    #[serde(default)]
    #[schemars(with = "Vec<Cached>")]
    pub cached: Vec<Spanned<Cached>>,
    #[serde(default)]
    #[schemars(with = "Vec<Covers>")]
    pub coverage: Vec<Spanned<Covers>>,
    #[serde(default)]
    #[schemars(with = "Vec<Used>")]
    pub launch: Vec<Spanned<Used>>,
    #[serde(default)]
    #[schemars(with = "Vec<Selected>")]
    pub selected: Vec<Spanned<Selected>>,
    #[serde(default)]
    #[schemars(with = "Vec<Selected>")]
    pub not_selected: Vec<Spanned<Selected>>,
    #[serde(default)]
    #[schemars(with = "Vec<AtLeast>")]
    pub at_least: Vec<Spanned<AtLeast>>,
    #[serde(default)]
    #[schemars(with = "Vec<Spares>")]
    pub spares: Vec<Spanned<Spares>>,
    #[serde(default)]
    #[schemars(with = "Vec<Baseline>")]
    pub baseline: Vec<Spanned<Baseline>>,
    #[serde(default)]
    #[schemars(with = "Vec<StillHot>")]
    pub still_hot: Vec<Spanned<StillHot>>,
    #[serde(default)]
    #[schemars(with = "Vec<NotBlocked>")]
    pub not_blocked: Vec<Spanned<NotBlocked>>,
    #[serde(default)]
    #[schemars(with = "Vec<NoFinding>")]
    pub no_finding: Vec<Spanned<NoFinding>>,
    #[serde(default)]
    #[schemars(with = "Vec<NoText>")]
    pub no_text: Vec<Spanned<NoText>>,
}

/// About every trained method that matches.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Selected {
    pub methods: Filter,
    /// By default, any level.
    pub level: Option<CodeLevel>,
}

/// The rule selects at least so many methods at a level.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AtLeast {
    pub count: usize,
    pub level: CodeLevel,
    /// By default, all methods count.
    #[serde(default)]
    pub methods: Filter,
}

/// The rule's code would have spared a production run at least so much of its compiles, or of their time.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spares {
    /// The run's log, or its parts.
    #[serde(default)]
    pub log: OneOrMore<PathBuf>,
    /// The tier, 1 to 4. By default, all of them together.
    pub level: Option<Level>,
    /// The least share of the requested compiles that are replaced or preloaded.
    pub min: Option<Percent>,
    /// The least share of the compile time that those took.
    pub min_time: Option<Percent>,
    /// By default, all methods count.
    #[serde(default)]
    pub methods: Filter,
}

/// No method that an earlier run had at a level has left it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Baseline {
    /// A snapshot or a cache.
    pub snapshot: PathBuf,
    /// By default, 4.
    pub level: Option<CodeLevel>,
    #[serde(default)]
    pub methods: Filter,
    /// Methods with a lower profiled count in the baseline may be lost.
    #[serde(default)]
    pub min_count: u64,
    /// A share such as "2%", or a number of methods. By default, 0.
    pub max_lost: Option<Tolerance>,
}

/// The methods that C2 compiled on their own in earlier runs are still hot.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StillHot {
    /// One snapshot or cache, or a list. With a list, only the methods that are in every one are guarded.
    pub snapshot: OneOrMore<PathBuf>,
    #[serde(default)]
    pub methods: Filter,
    /// Also guard the methods that have at least this profiled count, even without a C2 compile.
    pub or_count: Option<u64>,
    /// A share such as "2%", or a number of methods. By default, "2%".
    pub max_lost: Option<Tolerance>,
}

/// No early C2 compile of these methods waits for a class that production lacks.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NotBlocked {
    pub methods: Filter,
    /// Patterns of the classes that production never initialises.
    #[serde(default)]
    pub by: Filter,
    /// A production run's `-Xlog:training=debug` output, which tells the same.
    pub log: Option<PathBuf>,
}

/// There is no finding of this kind.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoFinding {
    pub kind: Kind,
    #[serde(default)]
    pub methods: Filter,
}

/// None of these texts is anywhere in the file, or in any cache that the image ships.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoText {
    /// The names of environment variables, whose values are sought. One that is unset or empty fails.
    #[serde(default)]
    pub env: OneOrMore<String>,
    /// Regular expressions.
    #[serde(default)]
    pub matching: OneOrMore<String>,
}

/// The cache holds classes of every jar that matches, and of some package for each pattern.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cached {
    /// A jar's name or its path as recorded, or a module. `*` is the wildcard.
    #[serde(default)]
    pub jars: OneOrMore<String>,
    /// Packages of the application, such as `com.example.*`. They serve where the cache names no jar.
    #[serde(default)]
    pub packages: OneOrMore<String>,
}

/// The cache had at least so much of what a production run needed, and training could have given it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Covers {
    /// The run's log, or its parts.
    #[serde(default)]
    pub log: OneOrMore<PathBuf>,
    /// A flight recording of production, or several.
    #[serde(default)]
    pub jfr: OneOrMore<PathBuf>,
    /// Count only these classes and methods. By default, all count.
    #[serde(default)]
    pub methods: Filter,
    /// Count only the team's own code.
    #[serde(default)]
    pub own: bool,
    /// The least share of the classes that production needed.
    pub min_classes: Option<Percent>,
    /// The least share of the methods that production compiled.
    pub min_methods: Option<Percent>,
    /// The least share of production's samples whose top frame has a training record.
    pub min_samples: Option<Percent>,
}

/// What shows a production run.
#[derive(Debug)]
pub(crate) struct Evidence {
    pub log: Option<Arc<ProductionRun>>,
    pub recording: Option<Recording>,
}

/// The JVM that this command starts uses the cache.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Used {
    /// From `java` on: a list of words, or one string in which quotes group them. An image has its own.
    #[serde(default)]
    pub command: OneOrMore<String>,
    /// A container image or a jpackage folder, which must ship the cache that is checked.
    pub image: Option<PathBuf>,
    /// Its environment variables, besides those of the check. With `root` it has only these, and in an image these and the image's.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// An unpacked container image, inside which its paths are resolved.
    pub root: Option<PathBuf>,
    /// Its working folder. By default, that of this file, `/` with `root`, or that of the image.
    #[serde(default)]
    pub workdir: PathBuf,
    /// The names of options that are not judged, and that you know to do no harm.
    #[serde(default)]
    pub accept: OneOrMore<String>,
    /// With false, the outcome `unknown` passes. By default, true.
    pub strict: Option<bool>,
    /// Ask the JVM itself, with a dry run. Agents do run.
    #[serde(default)]
    pub confirm: bool,
}

/// What is kept of a `[[launch]]`. Its words and variables are in the examination, where they are masked.
#[derive(Debug)]
pub(crate) struct ExpectedLaunch {
    pub image: Option<PathBuf>,
    pub is_typed: bool,
    pub accept: Vec<String>,
    pub is_strict: bool,
    pub examination: Examination,
    /// The launch happens in an image, and leads to another cache than the one that is checked.
    pub has_other_cache: bool,
}

#[derive(Debug)]
pub(crate) enum Expectation {
    Launch(Box<ExpectedLaunch>),
    Portable(Arc<Requirements>),
    MaxSize(ByteSize),
    Cached(Cached),
    Coverage(Covers, Box<Evidence>),
    Selected(Selected),
    NotSelected(Selected),
    AtLeast(AtLeast),
    Spares(Spares, Arc<ProductionRun>),
    MaxDisqualified(usize),
    Baseline(Baseline, Box<Training>),
    StillHot(StillHot, Vec<Training>),
    NotBlocked(NotBlocked, Option<Arc<ProductionRun>>),
    NoFinding(NoFinding),
    /// With the number of caches, if those of an image or a folder were searched.
    NoText(Vec<Search>, Option<usize>),
}

impl Expectation {
    /// The others are about the file, and hold or fail without training data.
    pub fn is_about_training(&self) -> bool {
        !matches!(
            self,
            Self::Launch(..)
                | Self::Portable(_)
                | Self::MaxSize(_)
                | Self::Cached(_)
                | Self::Coverage(..)
                | Self::NoText(..)
        )
    }

    /// The earlier runs that it compares with, each with its path as the file gives it.
    pub fn baselines(&self) -> Vec<(&PathBuf, &Training)> {
        match self {
            Self::Baseline(it, run) => vec![(&it.snapshot, run)],
            Self::StillHot(it, runs) => it.snapshot.0.iter().zip(runs).collect(),
            _ => Vec::new(),
        }
    }

    pub fn log(&self) -> Option<&ProductionRun> {
        match self {
            Self::Coverage(_, evidence) => evidence.log.as_deref(),
            Self::Spares(_, log) => Some(log),
            Self::NotBlocked(_, log) => log.as_deref(),
            _ => None,
        }
    }

    /// The trained methods that it is about. `None` if it has no such key.
    pub fn methods(&self) -> Option<&Filter> {
        match self {
            Self::Selected(Selected { methods, .. })
            | Self::NotSelected(Selected { methods, .. })
            | Self::AtLeast(AtLeast { methods, .. })
            | Self::Spares(Spares { methods, .. }, _)
            | Self::Baseline(Baseline { methods, .. }, _)
            | Self::StillHot(StillHot { methods, .. }, _)
            | Self::NotBlocked(NotBlocked { methods, .. }, _)
            | Self::NoFinding(NoFinding { methods, .. }) => Some(methods),
            Self::MaxDisqualified(_)
            | Self::Launch(..)
            | Self::Portable(_)
            | Self::MaxSize(_)
            | Self::Cached(_)
            | Self::Coverage(..)
            | Self::NoText(..) => None,
        }
    }
}

impl StillHot {
    pub const DEFAULT_PERCENT: f64 = 2.0;

    pub fn max_lost(&self) -> Tolerance {
        self.max_lost.unwrap_or(Tolerance::Percent(Self::DEFAULT_PERCENT))
    }
}

impl Baseline {
    pub fn max_lost(&self) -> Tolerance {
        self.max_lost.unwrap_or(Tolerance::NONE)
    }

    pub fn level(&self) -> CodeLevel {
        self.level.unwrap_or(CodeLevel::A4)
    }
}
