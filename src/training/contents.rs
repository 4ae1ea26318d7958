//! Every class in a file, and whom each of its bytes is charged to.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::class::Loader;
use super::code_level::CodeLevel;
use super::name::ClassName;
use super::stored_code::StoredCode;

/// Every class in a cache, and what takes its space.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Contents {
    pub(crate) file_size: u64,
    /// The bytes of each kind of object. What they leave of the file is unattributed.
    pub(crate) kinds: BTreeMap<ObjectKind, u64>,
    /// The part of those bytes that belongs to no single class.
    pub(crate) shared: BTreeMap<Shared, u64>,
    pub(crate) classes: Vec<CachedClass>,
}

impl Contents {
    /// The contents of a file whose objects cannot be told apart.
    pub(crate) fn of_size(file_size: u64) -> Self {
        Self { file_size, ..Self::default() }
    }

    /// By name. An array class is not listed: its bytes are those of its element's class.
    pub fn classes(&self) -> &[CachedClass] {
        &self.classes
    }

    /// The bytes that no known object covers.
    pub(crate) fn unattributed(&self) -> u64 {
        self.file_size - self.kinds.values().sum::<u64>()
    }

    /// Whether the two ways of counting agree, and fit in the file.
    pub(crate) fn adds_up(&self) -> bool {
        let by_kind: u128 = self.kinds.values().copied().map(u128::from).sum();
        let by_owner = self.shared.values().copied().chain(self.classes.iter().map(|it| it.bytes));
        by_kind == by_owner.map(u128::from).sum() && by_kind <= self.file_size.into()
    }
}

/// A class in a cache, hidden or not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CachedClass {
    pub(crate) class: ClassName,
    pub(crate) loader: Loader,
    /// Its class path entry or its module. Null where the file does not say.
    pub(crate) source: Option<Arc<str>>,
    pub(crate) bytes: u64,
    pub(crate) trained_methods: u32,
    /// The part of its bytes that is the compiled code of its methods.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) stored_code: Vec<StoredCode>,
}

impl CachedClass {
    pub(crate) fn add(&mut self, object: MappedObject) {
        self.bytes += object.bytes;
        let Some(level) = object.kind.code_level() else { return };
        let at = self.stored_code.partition_point(|it| it.level < level);
        if self.stored_code.get(at).is_none_or(|it| it.level != level) {
            self.stored_code.insert(at, StoredCode { level, bytes: 0, barriers: None });
        }
        // The whole region has under 4 GB.
        self.stored_code[at].bytes += object.bytes as u32;
    }

    /// Spelled `java.lang.String`. A hidden class has a slash: `App$$Lambda/0x800000001`.
    pub fn name(&self) -> &str {
        self.class.as_str()
    }

    /// Its loader.
    pub fn loader(&self) -> Loader {
        self.loader
    }

    /// Its class path entry as recorded, or its module. `None` where the file does not say.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// Its metadata, its training records, its stored code, the symbols that only it uses, and its instances in the heap.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many of its methods have a training record.
    pub fn trained_methods(&self) -> u32 {
        self.trained_methods
    }
}

/// Displays as `-Xlog:aot+map=debug` names it, or in brackets if that has no name for it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub(crate) enum ObjectKind {
    Class,
    Method,
    ConstMethod,
    ConstantPool,
    ConstantPoolCache,
    Symbol,
    TypeArrayU1,
    TypeArrayU2,
    TypeArrayU4,
    TypeArrayU8,
    TypeArrayOther,
    Annotations,
    RecordComponent,
    MethodData,
    MethodCounters,
    KlassTrainingData,
    MethodTrainingData,
    CompileTrainingData,
    /// A Java object in the heap.
    Object,
    #[serde(rename = "[class info]")]
    ClassInfo,
    #[serde(rename = "[tables]")]
    Tables,
    #[serde(rename = "[class path]")]
    ClassPath,
    #[serde(rename = "[header]")]
    Header,
    #[serde(rename = "[bitmap]")]
    Bitmap,
    /// The code region, but for the compiled methods.
    #[serde(rename = "[code]")]
    Code,
    #[serde(rename = "[A1 code]")]
    A1Code,
    #[serde(rename = "[A2 code]")]
    A2Code,
    #[serde(rename = "[A3 code]")]
    A3Code,
    #[serde(rename = "[A4 code]")]
    A4Code,
    #[serde(rename = "[preload code]")]
    PreloadCode,
    #[serde(rename = "[padding]")]
    Padding,
}

impl ObjectKind {
    /// In the order of `CodeLevel::ALL`.
    const OF_CODE: [Self; 5] =
        [Self::A1Code, Self::A2Code, Self::A3Code, Self::A4Code, Self::PreloadCode];

    pub fn of_code(level: CodeLevel) -> Self {
        Self::OF_CODE[level.index()]
    }

    pub fn code_level(self) -> Option<CodeLevel> {
        CodeLevel::ALL.into_iter().find(|&level| Self::of_code(level) == self)
    }

    /// One of HotSpot's own structs, which all come before `Object`.
    pub fn is_metadata(self) -> bool {
        self < Self::Object
    }
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What bytes that belong to no single class are for.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shared {
    /// Names that several classes use, or only the JVM.
    Symbols,
    /// Empty arrays, and lists of interfaces.
    Arrays,
    /// The heap's arrays of primitives, such as the bytes of strings.
    PrimitiveArrays,
    /// Training records whose class the JVM left out.
    OrphanRecords,
    Tables,
    /// With each jar's manifest.
    ClassPath,
    Header,
    Bitmap,
    Code,
    Padding,
}

/// One object of a cache, or a stretch of other data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MappedObject {
    pub(crate) file_offset: u64,
    pub(crate) bytes: u64,
    pub(crate) kind: ObjectKind,
}

impl MappedObject {
    /// Where in the file it starts.
    pub fn file_offset(&self) -> u64 {
        self.file_offset
    }

    /// Its size.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// As `-Xlog:aot+map=debug` names it, or in brackets if that has no name for it.
    pub fn kind(&self) -> impl fmt::Display + use<> {
        self.kind
    }
}
