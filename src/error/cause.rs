//! What can go wrong, as kinds and values.

use super::misfit::Misfit;

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be opened, read or written.
    Io,
    /// The file is something other than a cache.
    NotACache,
    /// The file is valid, and holds no training data.
    Untrained,
    /// The file is cut short, or has changed since it was written.
    Damaged,
    /// The file is intact, and the layout of the JVM that wrote it is not known.
    UnknownBuild,
    /// A snapshot, rule, expectations file, layout, log, pattern or other value is not valid.
    Invalid,
    /// The answer needs something that the input does not hold.
    Unavailable,
    /// The input is past a limit on its size, on the work that it may cause, or on memory.
    TooLarge,
}

#[derive(Debug, Clone)]
pub(crate) enum Cause {
    Io(Io),
    NotACache(NotACache),
    Untrained(Untrained),
    Damage(Damage),
    UnknownBuild(UnknownBuild),
    Unavailable(Unavailable),
    Limit(Limit),
    BadValue(BadValue),
    BadFile(BadFile),
    BadLog(BadLog),
    BadRecording(BadRecording),
    BadLaunch(BadLaunch),
    BadImage(BadImage),
    BadProcess(BadProcess),
    /// A section, and why a file that would have held it has no training data.
    UntrainedSection(String, Untrained),
    /// From `report` or `cli`, which write their own sentences.
    Worded(ErrorKind, String),
}

impl Cause {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Io(_) => ErrorKind::Io,
            Self::NotACache(_) => ErrorKind::NotACache,
            Self::Untrained(_) | Self::UntrainedSection(..) => ErrorKind::Untrained,
            Self::Damage(_) => ErrorKind::Damaged,
            Self::UnknownBuild(_) => ErrorKind::UnknownBuild,
            Self::Unavailable(_) => ErrorKind::Unavailable,
            Self::Limit(_) => ErrorKind::TooLarge,
            Self::BadValue(_) | Self::BadFile(_) | Self::BadLog(_) | Self::BadLaunch(_) => {
                ErrorKind::Invalid
            }
            Self::BadRecording(BadRecording::Cut | BadRecording::Damaged(_)) => ErrorKind::Damaged,
            Self::BadRecording(BadRecording::NoTemporaryFile { .. }) => ErrorKind::Io,
            Self::BadRecording(_) => ErrorKind::Invalid,
            Self::BadImage(cause) => cause.kind(),
            Self::BadProcess(BadProcess::NoJvm { .. }) => ErrorKind::Invalid,
            Self::BadProcess(_) => ErrorKind::Io,
            Self::Worded(kind, _) => *kind,
        }
    }
}

/// What keeps a file from being read.
#[derive(Debug, Clone)]
pub(crate) enum Io {
    Folder,
    Missing,
    Unreadable,
}

/// What a file is, if it is no cache.
#[derive(Debug, Clone)]
pub(crate) enum NotACache {
    Empty,
    Snapshot,
    Unknown,
}

/// Why a valid file holds no training data.
#[derive(Debug, Clone)]
pub(crate) enum Untrained {
    OldJdk(String),
    ClassList,
    Dynamic,
    EmptyConfiguration,
    EmptyCache,
    NotRecorded,
    NotLinked,
    Zgc,
    WideClassPointers,
    NoModuleGraph(Vec<String>),
}

/// How a cache is cut short or changed.
#[derive(Debug, Clone)]
pub(crate) enum Damage {
    Cut {
        actual: u64,
        needed: u64,
    },
    Header,
    Parts(Vec<String>, Box<Misfit>),
    Checksums(Vec<String>),
    /// With the name of the compression.
    Packed(&'static str),
    PastStatedSize(u64),
}

/// Why an intact cache cannot be read. `jvm` is empty if the file names none.
#[derive(Debug, Clone)]
pub(crate) enum UnknownBuild {
    BigEndian { jvm: String },
    NotInferred { jvm: String, cause: Box<Misfit> },
    DoesNotFit { layout: String, jvm: String, cause: Box<Misfit> },
}

/// What an answer needs and the input lacks.
#[derive(Debug, Clone)]
pub(crate) enum Unavailable {
    Sections(Vec<String>),
    OpenFields {
        part: String,
        keys: Vec<String>,
    },
    NotInSnapshot {
        part: String,
    },
    NothingCompared,
    OutOfScope {
        line: usize,
        baseline: Option<String>,
        patterns: Vec<String>,
    },
    NarrowedForCoverage,
    NarrowedForPasses,
    ClassPath,
    Heap,
    ImageInBrowser,
    Bytes,
    Requirements,
    ChecksOfBuild(String),
    ChecksOfConfiguration,
    ChecksOfDynamicArchive,
    #[cfg(not(feature = "zstd"))]
    Zstd,
}

/// The limit that an input is past. Sizes are in bytes.
#[derive(Debug, Clone)]
pub(crate) enum Limit {
    File(u64),
    Stream { stated: u64, most: u64 },
    Browser { stated: u64, most: u64 },
    Memory,
    RepeatedNames,
    Tangled,
    InitialisedClasses,
    LoggedNames,
    Chunk(u64),
    RecordedNames(usize),
    ManifestEntries(usize),
    Options(usize),
    Entries(u64),
    EntryNames(u64),
    EntryHeader(u64),
    Unpacked(u64),
    PackingRatio(u64),
    RepeatedLayers(u64),
    Links(usize),
    PathSteps(u64),
    PathLength(usize),
    Manifests(usize),
    Layers(usize),
    Expansion(usize),
}

/// A typed value that is not valid.
#[derive(Debug, Clone)]
pub(crate) enum BadValue {
    Tier(i64),
    Level(i64),
    LevelIsNoNumber,
    Pattern,
    MethodName(String),
    Ratio(f64),
    Percentage(u8),
    Size(String),
    Share(String),
    FormatVersion(i64),
    RuleName(String),
    RuleNameOrFile(String),
}

/// A mistake in a rule, layout, snapshot or expectations file.
#[derive(Debug, Clone)]
pub(crate) enum BadFile {
    NotUtf8,
    Toml(String),
    Json(String),
    PassCount { found: usize, most: usize },
    LayoutCircle,
    UnknownBase { base: String, known: Vec<&'static str> },
    UnlistedSection(String),
    ContentsDoNotAddUp,
    TwoRecords { method: String, loader: String },
    Record(String, Contradiction),
    EmptyKey(&'static str),
    CoverageWithoutBound,
    SparesTierZero,
    NeedsLog(&'static str),
    NeedsRecording,
    UnusedRecording,
    OwnAndMethods,
    NeedsMissingClasses,
    NoExpectation,
    NoLaunch,
    NothingToSeek,
    BadExpression { typed: String, why: String },
    MatchesAnything(String),
    Backspace(String),
}

/// How a record in a snapshot disagrees with itself. The numbers are tiers.
#[derive(Debug, Clone)]
pub(crate) enum Contradiction {
    SeenAtTierZero,
    CompiledAtTierZero,
    TopLevel { stated: u8, reached: u8 },
    HighestLevel { stated: u8, reached: u8 },
    UnseenCompile(u8),
    TwoCompiles(u8),
    ListsWithoutC2,
    CodeWithoutBody,
}

/// Why a log would give a wrong picture.
#[derive(Debug, Clone)]
pub(crate) enum BadLog {
    OtherProgram { log: String, class: String },
    NoInitialisations,
    NoStart,
    DroppedStart,
    TwoRuns,
    CacheRejected,
    CacheNotUsed,
    NoCompiles,
    NoPass,
    EndsInPass,
    PartOfPass { level: u8, listed: usize, total: usize },
    UnknownLevel(String),
}

/// Why a flight recording shows nothing of this cache.
#[derive(Debug, Clone)]
pub(crate) enum BadRecording {
    NotARecording,
    Version(u16, u16),
    Cut,
    /// With the number of the chunk, from 1.
    Damaged(usize),
    NoSamples,
    NoTemporaryFile {
        folder: String,
        why: std::io::ErrorKind,
    },
    OtherProgram {
        class: String,
    },
}

/// Why a command line cannot be judged.
#[derive(Debug, Clone)]
pub(crate) enum BadLaunch {
    NoProgram,
    /// The syntax in a shell command that is not followed.
    Shell(String),
    SeveralPrograms,
    /// The shell reads it under `set -u`.
    UnsetVariable(String),
    FilledInVariable(String),
    SeveralLaunchers(Vec<String>),
    RootInImage,
    NoMainInConfiguration,
    ProgramNotFound,
    JavaNotFound,
    NotAJdk,
    UnnamedBuild,
    NoJar,
    NoValue(String),
    NoOptionsFile,
    /// With the user of the image.
    OptionsFileDenied(String),
    OpenQuote,
    Encoding,
    NoRoot,
    NoWorkdir,
    ConfirmInRoot,
    ConfirmWouldWrite(String),
    ConfirmWithoutCache,
    ConfirmTimedOut(u64),
}

/// Why a container image gives no files, or no cache.
#[derive(Debug, Clone)]
pub(crate) enum BadImage {
    NoIndex,
    Cut,
    Damaged,
    MissingPart,
    Json(String),
    UnknownDigest(String),
    WrongDigest {
        stated: String,
        actual: String,
    },
    LayerCount {
        listed: usize,
        stated: usize,
    },
    HardLink,
    Sparse,
    Windows,
    /// The platform and the name of each image that the archive has.
    NoSuchImage(Vec<(String, Option<String>)>),
    SeveralImages(Vec<(String, Option<String>)>),
    NoTemporaryFile,
    NoCache,
    SeveralCaches(Vec<String>),
}

impl BadImage {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoIndex | Self::NoCache => ErrorKind::NotACache,
            Self::NoSuchImage(_) | Self::SeveralImages(_) | Self::SeveralCaches(_) => {
                ErrorKind::Invalid
            }
            Self::UnknownDigest(_) | Self::Sparse | Self::Windows => ErrorKind::Unavailable,
            Self::NoTemporaryFile => ErrorKind::Io,
            _ => ErrorKind::Damaged,
        }
    }
}

/// Why a process cannot be judged.
#[derive(Debug, Clone)]
pub(crate) enum BadProcess {
    NoProcFolder,
    Missing,
    Denied,
    NoJvm { children: Vec<u32> },
}
