//! Plain data without addresses. Every other floor knows it, and it knows none of them.

mod acceptance;
mod build_folders;
mod class;
mod contents;
mod expectations;
mod file;
mod finding_kind;
mod info;
mod jar;
pub(crate) mod jvm;
mod limits;
mod name;
mod pattern;
mod precompiler_log;
mod printable;
mod production;
mod recording;
mod rule;
mod search;
mod share;
mod snapshot;
mod sources;
mod strings;
mod thresholds;
mod tolerance;
mod training;
mod typed;

pub(crate) use self::acceptance::Files;
pub(crate) use self::acceptance::{
    Agent, Assertions, Checks, CodeSettings, Collector, Compiler, Confirmation, Cpu, FileState,
    Found, FoundFile, JarFacts, JvmOptions, Location, Locations, LogOption, MASK, ManifestEntry,
    Misplaced, ModuleEntry, ModuleOption, ModuleOptions, Obstacle, Runtime, STACK_BYTES, Setting,
    ShownLaunch, Start, StoredCode, Trial, Trials, Tried, Uncached, Word, option_name,
    parse_number, stem, without_quoted_value,
};
pub use self::acceptance::{Examination, Launch, Requirements};
pub(crate) use self::build_folders::{file_name, without_folder};
pub use self::class::Loader;
pub(crate) use self::class::{Class, ClassKind, DeclaredMethods};
pub use self::contents::{CachedClass, Contents, MappedObject};
pub(crate) use self::contents::{ObjectKind, Shared};
pub use self::expectations::Expectations;
pub(crate) use self::expectations::{
    AtLeast, Baseline, Cached, Covers, Evidence, Expectation, ExpectationsFile, ExpectedLaunch,
    NoFinding, NoText, NotBlocked, Selected, Spares, StillHot, Used,
};
pub(crate) use self::file::Inference;
pub use self::file::{ClassPaths, FileKind};
pub(crate) use self::file::{FlagValue, LayoutFile, Region};
pub use self::finding_kind::Kind;
pub use self::info::Info;
pub(crate) use self::info::TrainingState;
pub(crate) use self::jar::{Jars, ListedJar};
pub(crate) use self::limits::LeastShare;
pub(crate) use self::name::{
    ClassName, MethodName, Selector, is_generated, is_hidden, is_named_like_the_jdks, is_telling,
    outermost_class, package_of, without_hidden_number,
};
pub use self::pattern::{Filter, Pattern};
pub(crate) use self::pattern::{Glob, Member, external_name};
pub(crate) use self::precompiler_log::LoggedPass;
pub use self::precompiler_log::PrecompilerLog;
pub(crate) use self::printable::{Printable, is_plain_ascii, is_unprintable};
pub use self::production::ProductionRun;
pub(crate) use self::production::{FIRST_CLASS, LOG_OPTION, LoggedMethod, LoggedTiers};
pub use self::recording::Recording;
pub(crate) use self::recording::{MethodIndex, SampledMethod};
pub(crate) use self::rule::{BUILT_IN, CURRENT_RULE, CodeLevels, OLD_RULE, Order, Pass, RuleFile};
pub use self::rule::{CodeLevel, Rule};
pub(crate) use self::search::{Place, Search, SearchResult, ShippedCache, Sought};
pub(crate) use self::share::{Share, percent};
pub(crate) use self::snapshot::{Document, Record, WrittenCompile, flags_of};
pub(crate) use self::sources::{
    ClassSource, Launcher, MainClass, Sign, SourceKind, Sources, source_matcher,
};
pub use self::strings::{HeapString, StringOrigin, Strings};
pub use self::thresholds::Thresholds;
pub(crate) use self::thresholds::{JVM, ratio};
pub(crate) use self::tolerance::Tolerance;
pub(crate) use self::training::{Branch, Invoke, Switch, Trap, TypeCheck};
pub use self::training::{
    Call, Compile, Counts, Fact, InlineSize, Level, Method, Profile, Receiver, Section, Training,
};
pub(crate) use self::training::{
    Case, CompileId, Dependencies, LevelSet, OpenFields, Origin, Part, Records, Sections, Traits,
    Unsorted, Wanted, in_order,
};
pub(crate) use self::typed::{FormatVersion, Line, OneOrMore};
