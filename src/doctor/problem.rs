//! One thing that stands between a launch and its cache.

use serde::Serialize;

use super::ergonomics::WideOops;
use crate::cache::{Assertions, Collector, Compiler, FileState, FlagValue, ModuleOption};
use crate::deployment::{
    JvmOptions, Launchers, ManifestEntry, Misplaced, ModuleEntry, Obstacle, Uncached, Word,
};
use crate::error::Error;

/// What a problem leads to, the gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// The JVM does not use the cache.
    Rejected,
    /// The JVM runs classes from the cache, although their class path has changed.
    Stale,
    /// The JVM uses the classes of the cache, and none of its profiles.
    ProfilesOff,
    /// The JVM uses all but the stored machine code, and does not say so.
    CodeDropped,
    /// The JVM uses the cache, and something may go wrong.
    Risk,
}

/// One difference between what a cache requires and what a launch has. It displays as a sentence.
#[derive(Debug)]
pub struct Problem<'a> {
    pub(crate) effect: Effect,
    pub(crate) cause: Cause<'a>,
    /// With them, the fix names the variable to change.
    pub(crate) launchers: Option<&'a Launchers>,
    pub(crate) options: Option<&'a JvmOptions>,
}

impl Problem<'_> {
    /// What it leads to.
    pub fn effect(&self) -> Effect {
        self.effect
    }
}

#[derive(Debug)]
pub(crate) enum Cause<'a> {
    Cut {
        size: u64,
        needed: u64,
    },
    Damaged(Vec<String>),
    /// The launch names no cache, although there are these.
    NotNamed(Vec<&'a str>),
    /// The launch names a path without a cache, although there are these.
    NoCacheAt(&'a str, Vec<&'a str>),
    Denied {
        path: &'a str,
        user: &'a str,
    },
    /// A process has no cache mapped, and no reason was found. With why its launch was not judged.
    NotMapped(Option<&'a Error>),
    OtherBuild {
        trained: &'a str,
        now: &'a str,
    },
    OtherImage {
        trained: u64,
        now: u64,
    },
    /// The launch names a file that cannot be this cache.
    OtherCache {
        path: &'a str,
        now: FileState,
    },
    /// `-XX:AOTMode`, or the like.
    Mode {
        flag: &'static str,
        value: &'a str,
    },
    /// With it the JVM uses no cache at all.
    Disabled(&'a str),
    /// With it and `-XX:AOTCache` the JVM does not start.
    Conflict(&'a str),
    TwoCollectors(Collector, Collector),
    NoJar(&'a str),
    Obstacle(&'a Obstacle),
    /// The shell or the launcher stops with this.
    Stopped(&'a Error),
    NoStart {
        option: &'a Word,
        why: NoStart,
    },
    /// The first flag is larger than the second.
    Exceeds(&'static str, &'static str),
    Misplaced(&'a Misplaced),
    /// The flag stands after the jar or the main class.
    FlagForProgram(&'a Word),
    /// The recorded paths fit from this folder.
    OtherWorkdir(&'a str),
    /// With `-XX:AOTMode=on`, the stored code is dropped.
    CodeRequired,
    NoAgent(&'a str),
    AgentOnBootPath {
        path: &'a str,
        is_certain: bool,
    },
    /// This agent transforms classes, and sees none of the cache's.
    BlindAgent(&'a str),
    Moved {
        path: &'a str,
        old_path: &'a str,
        is_sealed: bool,
    },
    AutomaticModule(&'a str),
    MultiRelease {
        path: &'a str,
        property: &'static str,
    },
    OnModulePath(&'a ModuleEntry),
    Uncached {
        entry: &'a ManifestEntry,
        why: Uncached,
    },
    NoLinkedClasses,
    NoTrainingData,
    AsSharedArchive,
    NoReplay,
    WithoutC2(&'a Word),
    CodeOption {
        option: &'a Word,
        knows_training: bool,
    },
    Flag {
        name: &'a str,
        trained: FlagValue,
        now: FlagValue,
    },
    /// If training had compressed oops, this says why the launch has none.
    Oops(Option<WideOops>),
    Verification,
    Preview {
        trained: bool,
    },
    Compiler {
        trained: Compiler,
    },
    File {
        path: String,
        trained: FileState,
        now: FileState,
    },
    Path {
        which: Which,
        trained: Vec<&'a str>,
        now: &'a [String],
        at: Option<String>,
    },
    Modules {
        option: ModuleOption,
        trained: Vec<&'a str>,
        now: Vec<&'a str>,
        implied: Vec<(&'a str, &'a Word)>,
    },
    /// The option rules out linked classes.
    AgainstLinking(&'a str),
    /// The property does.
    PropertyAgainstLinking(&'static str),
    CodeCollector {
        trained: Collector,
        now: Collector,
    },
    CodeHeap,
    CodeSwitchedOff(&'a Word),
    CodeAssertions {
        trained: Assertions,
        now: Assertions,
    },
    CodeFeature {
        feature: &'a str,
        avx_level: u64,
    },
    TiedToCpu,
    NativeAgent(&'a Word),
    OwnSystemLoader,
    /// With the jar whose manifest names it.
    MissingEntry {
        path: &'a str,
        named_by: Option<&'a str>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Which {
    Boot,
    Class,
    Module,
}

impl<'a> Cause<'a> {
    pub fn with(self, effect: Effect) -> Problem<'a> {
        Problem { effect, cause: self, launchers: None, options: None }
    }
}

/// What the answer takes for granted.
#[derive(Debug)]
pub(crate) enum Assumption<'a> {
    NotFound(Vec<&'a str>),
    Variables(&'a [&'static str]),
    LargeEnoughForG1,
    /// With more bytes of memory than this, the heap is too large for compressed oops.
    MemoryAtMost(u64),
    HeapAsInTraining,
    CpuHasFeatures,
    CodeSettingsUnknown,
    WildcardOrder(&'a str),
    WildcardOrderOfTraining(&'a str),
    /// The platform starts it as it is.
    NothingAdded,
    Unset(Vec<&'a str>),
    ProgramIsAdded(&'a str),
}

/// Why the JVM does not start with an option.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NoStart {
    Unknown,
    Locked {
        is_diagnostic: bool,
    },
    Malformed,
    OutOfRange,
    NoLogFolder,
    /// The JVM did not start when the option was tried.
    Tried,
}
