//! What the reader can find in a cache that makes no sense.

/// An object in a cache, by what it was taken for and by its address.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ObjectId {
    pub what: &'static str,
    pub address: u64,
}

/// Either the file is damaged, or the layout is not that of its JVM. The CRCs tell which.
#[derive(Debug, Clone)]
pub(crate) enum Misfit {
    // Any object
    OverBudget,
    NoPlaceForRegions(u64),
    NoObject(ObjectId),
    OtherKind(ObjectId),
    Overrun { object: ObjectId, start: usize, length: usize },
    Unaligned { object: ObjectId, field: u16, size: usize },
    Null { object: ObjectId, field: u16 },
    NoEntrySize(&'static str),
    NullElement(&'static str, ObjectId),
    EmptySymbol(ObjectId),

    // The header, the stream and the hash tables
    OtherHeader { version: u32, size: u32 },
    RegionsOutsideHeader,
    RegionsOverlap,
    NoHeaderField { field: u16, size: usize },
    NoSwitch(u16),
    NoJvmName,
    BadOpening(ObjectId, u8),
    BadStructSize(ObjectId, u64),
    NoTag(ObjectId, i64),
    TableCut,
    BadBucket(u32),
    TableCount { found: usize, stated: u32 },
    ListedTwice,

    // Classes and their methods
    NoClasses,
    TwoLoaders(ObjectId),
    InOtherTable { class: ObjectId, loader: String },
    CoreOutsideBoot { method: String, loader: String },
    ForeignMethod(ObjectId),
    NoDescriptor(u64),
    ZeroInSymbol,
    OtherTag { pool: ObjectId, index: u16, tag: u8 },
    NoCall(ObjectId, u16),
    FlagsAgainstCode(ObjectId, u16),
    NoRoomForCode(ObjectId, usize),
    NoInstruction(u16),
    BadLineTable,

    // Training records and profiles
    UnlistedRecords,
    OtherClassKey(ObjectId),
    OtherMethodKey(ObjectId),
    OfOtherMethod(ObjectId),
    BadMask(String, u32),
    LevelsDisagree { method: String, top: u32, mask: u32 },
    OtherTier(ObjectId, u8),
    BadCompileId(ObjectId, u32),
    NegativeSize(ObjectId),
    OddCountersSize,
    TooManyRows(u64),
    InProfile(String, Box<Misfit>),
    RecordsOffTheEnd(usize),
    UnknownRecord(u8),
    StrayRecord(u16),
    UnsuitedRecord(String, u16),
    OtherCases(u16),
    UnknownTrap(u32),

    // What a launch must match
    BadPathEnds(ObjectId, u32),
    OnOtherPath(ObjectId, ObjectId),
    NoPath(ObjectId, usize),
    NoManifest(ObjectId, usize),
    BadFileType(ObjectId, u32),
    NoModuleOptions(ObjectId),
    Unterminated(ObjectId),
    CodeVersion,
    UnknownCode,
    FeaturesOutsideHeader,
    BadFeatureLength(usize),

    // Who owns each byte
    ArrayFromJar(ObjectId),
    NoElementClass(ObjectId),
    NoSource(String),
    ObjectOutsideBase,
    OtherPackage(ObjectId, ObjectId),
    NoHolder(ObjectId),
    NoClass(ObjectId),
    NoOwner(ObjectId, String),
    LengthsShareOffset,
    NoComponents,
    NoPoolArrays(usize),
    UnknownList(ObjectId),
    TooFewSymbols,
    TwoKinds(u64, String, String),
    Overlap(u64, String),
    Gaps(String),
    HeapOutsideFile,
    BadAlignment(usize),
    HeapGap(usize),
    HeapEnd { end: usize, roots: usize },
    PastHeap(ObjectId, u64),
    UnclearReferences,
    NoString(ObjectId),
    NoStrings,

    // Probes and inference
    NoBuiltInLayout,
    UnclearRegionSize,
    UnclearJvmName,
    UnclearHeaderSize,
    UnclearStream,
    UnclearBase,
    UnclearDictionary,
    UnclearVtable(&'static str),
    MissingLandmark(&'static str),
    NoValueFits(&'static str),
    SeveralValuesFit(&'static str),
    EssentialOpen(&'static str),
    OtherBytecodes,
    OtherValue { key: &'static str, given: u16, shown: u16 },
}

impl Misfit {
    /// Out of line, so that the checks on every read stay small.
    #[cold]
    #[inline(never)]
    pub fn boxed(self) -> Box<Self> {
        Box::new(self)
    }
}

/// The result of reading by a layout.
pub(crate) type Decoded<T> = Result<T, Box<Misfit>>;

macro_rules! misfit {
    ($($kind:tt)*) => { $crate::error::Misfit::$($kind)*.boxed() };
}

macro_rules! ensure {
    ($condition:expr, $($kind:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::misfit!($($kind)*));
        }
    };
}

pub(crate) use ensure;
pub(crate) use misfit;
