//! What the reader can find in a cache that makes no sense.

/// An object in a cache, by what it was taken for and by its address.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("the {what} at {address:#x}")]
pub(crate) struct ObjectId {
    pub what: &'static str,
    pub address: u64,
}

/// Either the file is damaged, or the layout is not that of its JVM. The CRCs tell which.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Misfit {
    // Any object
    #[error("its records refer to far more data than the file holds")]
    OverBudget,
    #[error("the first two regions have no place at the base address {0:#x}")]
    NoPlaceForRegions(u64),
    #[error("{:#x} should lead to a {}, and is no address of an object", .0.address, .0.what)]
    NoObject(ObjectId),
    #[error("the object at {:#x} is not a {}", .0.address, .0.what)]
    OtherKind(ObjectId),
    #[error("{length} bytes at {start} in {object} run past the end of the region")]
    Overrun { object: ObjectId, start: usize, length: usize },
    #[error("{object} can have no field of {size} bytes at {field}")]
    Unaligned { object: ObjectId, field: u16, size: usize },
    #[error("the pointer at {field} in {object} is null")]
    Null { object: ObjectId, field: u16 },
    #[error("the entries of an {0} have no size")]
    NoEntrySize(&'static str),
    #[error("the {0} of {1} holds a null")]
    NullElement(&'static str, ObjectId),
    #[error("{0} is not a name")]
    EmptySymbol(ObjectId),

    // The header, the stream and the hash tables
    #[error("the file's header has version {version} and {size} bytes")]
    OtherHeader { version: u32, size: u32 },
    #[error("the regions lie outside the header")]
    RegionsOutsideHeader,
    #[error("its regions overlap")]
    RegionsOverlap,
    #[error("the header has no field of {size} bytes at {field}")]
    NoHeaderField { field: u16, size: usize },
    #[error("the header has no switch at {0}")]
    NoSwitch(u16),
    #[error("the JVM's name is not at jvm_ident")]
    NoJvmName,
    #[error("{0} does not open with sizes and {1} vtables")]
    BadOpening(ObjectId, u8),
    #[error("{0} gives a struct {1} bytes")]
    BadStructSize(ObjectId, u64),
    #[error("{0} has no tag {1}")]
    NoTag(ObjectId, i64),
    #[error("a hash table's four words are cut short")]
    TableCut,
    #[error("a hash table has the bad bucket {0:#x}")]
    BadBucket(u32),
    #[error("a hash table holds {found} entries and states {stated}")]
    TableCount { found: usize, stated: u32 },
    #[error("a hash table lists an object twice")]
    ListedTwice,

    // Classes and their methods
    #[error("the class table is empty")]
    NoClasses,
    #[error("{0} has two loaders")]
    TwoLoaders(ObjectId),
    #[error("{class} has the {loader} loader, and is in the table of others")]
    InOtherTable { class: ObjectId, loader: String },
    #[error("{method} has the {loader} loader")]
    CoreOutsideBoot { method: String, loader: String },
    #[error("{0} lists a method of another class")]
    ForeignMethod(ObjectId),
    #[error("the Symbol at {0:#x} is no method's descriptor")]
    NoDescriptor(u64),
    #[error("a Symbol holds a zero byte, which no name can")]
    ZeroInSymbol,
    #[error("entry {index} of {pool} does not have the tag {tag}")]
    OtherTag { pool: ObjectId, index: u16, tag: u8 },
    #[error("{0} has no call number {1}")]
    NoCall(ObjectId, u16),
    #[error("the access flags of {0} contradict its {1} bytes of code")]
    FlagsAgainstCode(ObjectId, u16),
    #[error("{0} is smaller than its {1} bytes of code")]
    NoRoomForCode(ObjectId, usize),
    #[error("there is no instruction at bytecode {0}")]
    NoInstruction(u16),
    #[error("a line number table is malformed")]
    BadLineTable,

    // Training records and profiles
    #[error("it holds training records, but the dictionary lists none")]
    UnlistedRecords,
    #[error("{0} is filed under another class")]
    OtherClassKey(ObjectId),
    #[error("{0} is filed under another method")]
    OtherMethodKey(ObjectId),
    #[error("{0} belongs to another method")]
    OfOtherMethod(ObjectId),
    #[error("{0} has the level mask {1:#x}")]
    BadMask(String, u32),
    #[error("the compiles of {method} contradict its top level {top} or its level mask {mask:#x}")]
    LevelsDisagree { method: String, top: u32, mask: u32 },
    #[error("{0} is not of tier {1}")]
    OtherTier(ObjectId, u8),
    #[error("{0} has the compile id {1}")]
    BadCompileId(ObjectId, u32),
    #[error("{0} has a negative inline size")]
    NegativeSize(ObjectId),
    #[error("the size of MethodCounters is not in whole words")]
    OddCountersSize,
    #[error("the header gives profiles {0} rows")]
    TooManyRows(u64),
    #[error("in the profile of {0}, {1}")]
    InProfile(String, Box<Misfit>),
    #[error("its records do not end at its stated size of {0} bytes")]
    RecordsOffTheEnd(usize),
    #[error("a record has the unknown tag {0}")]
    UnknownRecord(u8),
    #[error("no instruction has the record for bytecode {0}")]
    StrayRecord(u16),
    #[error("a {0} record does not suit the instruction at bytecode {1}")]
    UnsuitedRecord(String, u16),
    #[error("the switch at bytecode {0} has other cases")]
    OtherCases(u16),
    #[error("a trap has the unknown reason {0}")]
    UnknownTrap(u32),

    // What a launch must match
    #[error("{0} does not divide its {1} locations")]
    BadPathEnds(ObjectId, u32),
    #[error("{0} is on another path than {1} says")]
    OnOtherPath(ObjectId, ObjectId),
    #[error("{0} holds no path of {1} bytes")]
    NoPath(ObjectId, usize),
    #[error("{0} holds no manifest of {1} bytes")]
    NoManifest(ObjectId, usize),
    #[error("{0} has the file type {1}")]
    BadFileType(ObjectId, u32),
    #[error("{0} does not hold the module options")]
    NoModuleOptions(ObjectId),
    #[error("{0} does not end")]
    Unterminated(ObjectId),
    #[error("the code region has another version than 1")]
    CodeVersion,
    #[error("the code region's directory does not have the size of its data")]
    CodeDirectory,
    #[error("the code region does not match its CRC, so the file is damaged")]
    CodeChecksum,
    #[error("the id of compiled method {0} does not lead to a method of its name")]
    CodeOfOtherMethod(usize),
    #[error("compiled method {0} has code at its level already")]
    CodeTwice(usize),
    #[error("the code region has entries of an unknown kind")]
    UnknownCode,
    #[error("the CPU features are not in the code's header")]
    FeaturesOutsideHeader,
    #[error("the CPU features have {0} bytes")]
    BadFeatureLength(usize),

    // Who owns each byte
    #[error("{0} is an array class from a jar")]
    ArrayFromJar(ObjectId),
    #[error("{0} is an array of no class")]
    NoElementClass(ObjectId),
    #[error("{0} is from no entry of the class path")]
    NoSource(String),
    #[error("java.lang.Object is not in java.base")]
    ObjectOutsideBase,
    #[error("{0} is not in {1}")]
    OtherPackage(ObjectId, ObjectId),
    #[error("{0} is of no class")]
    NoHolder(ObjectId),
    #[error("{0} has no class")]
    NoClass(ObjectId),
    #[error("{0} belongs to no {1}")]
    NoOwner(ObjectId, String),
    #[error("two lengths in a Klass have one offset")]
    LengthsShareOffset,
    #[error("no record has components")]
    NoComponents,
    #[error("pool_arrays has no list for a pool of {0} bytes")]
    NoPoolArrays(usize),
    #[error("{0} has a list that the layout leaves open")]
    UnknownList(ObjectId),
    #[error("the table of symbols has fewer entries than there are classes")]
    TooFewSymbols,
    #[error("the {1} at {0:#x} is also a {2}")]
    TwoKinds(u64, String, String),
    #[error("the {1} at {0:#x} overlaps another object")]
    Overlap(u64, String),
    #[error("a gap follows nearly every {0}, so its size is wrong")]
    Gaps(String),
    #[error("the heap lies outside the file")]
    HeapOutsideFile,
    #[error("objects are aligned to {0} bytes")]
    BadAlignment(usize),
    #[error("the heap's object at {0} does not follow the one before")]
    HeapGap(usize),
    #[error("the heap's objects end at {end}, and its roots start at {roots}")]
    HeapEnd { end: usize, roots: usize },
    #[error("{0} has {1} bytes, and does not fit in the heap")]
    PastHeap(ObjectId, u64),
    #[error("the heap's references do not all lead to objects")]
    UnclearReferences,
    #[error("{0} lacks the fields of a string")]
    NoString(ObjectId),
    #[error("the heap seems to hold no string at all")]
    NoStrings,

    // Probes and inference
    #[error("no built-in layout fits it")]
    NoBuiltInLayout,
    #[error("the size of a region's entry is unclear")]
    UnclearRegionSize,
    #[error("the JVM's name is unclear")]
    UnclearJvmName,
    #[error("the header's size is unclear")]
    UnclearHeaderSize,
    #[error("no single offset in the header leads to the serialized stream")]
    UnclearStream,
    #[error("no single base address fits a table of classes")]
    UnclearBase,
    #[error("no single table can be the training dictionary")]
    UnclearDictionary,
    #[error("the vtable of {0} is unclear")]
    UnclearVtable(&'static str),
    #[error("{0} is missing")]
    MissingLandmark(&'static str),
    #[error("no value fits {0}")]
    NoValueFits(&'static str),
    #[error("several values fit {0}")]
    SeveralValuesFit(&'static str),
    #[error("it leaves {0} open, which every command needs")]
    EssentialOpen(&'static str),
    #[error("its bytecodes are not those of body.bytecodes")]
    OtherBytecodes,
    #[error("{key} is {given}, and its records show {shown}")]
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
    ($($kind:tt)*) => { $crate::cache::error::Misfit::$($kind)*.boxed() };
}

macro_rules! ensure {
    ($condition:expr, $($kind:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::cache::error::misfit!($($kind)*));
        }
    };
}

pub(crate) use ensure;
pub(crate) use misfit;
