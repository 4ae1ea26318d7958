//! What a file says about itself, with or without training data.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::acceptance::Requirements;

/// What a JVM wrote a file as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FileKind {
    /// An AOT cache or a static CDS archive: they share their magic number.
    Cache,
    /// The AOT configuration that a training run leaves.
    Configuration,
    /// A dynamic CDS archive.
    DynamicArchive,
}

/// The value that a JVM flag had in training.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum FlagValue {
    /// Of a flag like `-XX:+UseCompressedOops`.
    Switch(bool),
    /// Of a flag like `-XX:TypeProfileWidth=2`.
    Number(u64),
}

/// A stretch of the file that the JVM maps as one.
#[derive(Debug, Clone, Serialize)]
pub struct Region {
    pub(crate) name: String,
    pub(crate) file_offset: u64,
    pub(crate) size: u64,
    pub(crate) crc: u32,
}

impl Region {
    /// `rw`, `ro`, `bitmap`, `heap` or `code`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where in the file it starts.
    pub fn file_offset(&self) -> u64 {
        self.file_offset
    }

    /// How many bytes it has.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The CRC-32 that the header states for it.
    pub fn crc(&self) -> u32 {
        self.crc
    }
}

/// The class path and module path of the training run, which production must repeat.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ClassPaths {
    pub(crate) boot_class_path: Vec<String>,
    pub(crate) class_path: Vec<String>,
    pub(crate) module_path: Vec<String>,
}

impl ClassPaths {
    /// The entries of `-Xbootclasspath/a`.
    pub fn boot_class_path(&self) -> &[String] {
        &self.boot_class_path
    }

    /// The entries of the class path.
    pub fn class_path(&self) -> &[String] {
        &self.class_path
    }

    /// The jars on the module path.
    pub fn module_path(&self) -> &[String] {
        &self.module_path
    }
}

/// All of the above at once, as `info` shows it.
#[derive(Debug)]
pub(crate) struct Info {
    pub kind: FileKind,
    pub jvm: String,
    pub layout: String,
    pub is_inferred: bool,
    pub size: u64,
    pub training: TrainingState,
    pub flags: BTreeMap<String, FlagValue>,
    pub regions: Vec<Region>,
    pub class_paths: Option<ClassPaths>,
    /// `None` where the checks of its JVM are not known, and for a file that no JVM runs from.
    pub requirements: Option<Requirements>,
    /// The parts whose CRC does not match. `None` unless they were verified.
    pub damaged: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) enum TrainingState {
    Present { methods: usize },
    Absent(Untrained),
    NotReadForDamage,
}

/// Why a valid file holds no training data.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Untrained {
    #[error("it was written by JDK 24 or older ({0}), which records none")]
    OldJdk(String),

    #[error("it is a text class list, such as the .aotconf of JDK 24")]
    ClassList,

    #[error("it is a dynamic CDS archive (-XX:ArchiveClassesAtExit), which never holds any")]
    Dynamic,

    #[error(
        "it is {}made with -XX:-AOTClassLinking, -XX:-AOTRecordTraining or -Xint; the file does not say which",
        if *.0 == FileKind::Configuration { "an AOT configuration " } else { "a static CDS archive (-Xshare:dump), or an AOT cache " }
    )]
    EmptyDictionary(FileKind),

    #[error("it has linked classes, so it was made with -XX:-AOTRecordTraining or -Xint")]
    NotRecorded,

    #[error(
        "{NO_LINKED_CLASSES} It is a static CDS archive (-Xshare:dump), or was made with -XX:-AOTClassLinking"
    )]
    NotLinked,

    #[error(
        "{NO_LINKED_CLASSES} On JDK 25, ZGC causes that. Train with another collector, or read the .aotconf, which has the training"
    )]
    Zgc,

    #[error("{NO_LINKED_CLASSES} -XX:-UseCompressedClassPointers causes that. Train without it")]
    WideClassPointers,

    #[error("{NO_LINKED_CLASSES} An option kept the module graph out of it, such as {}. Train without that option", .0.join(" or "))]
    NoModuleGraph(Vec<String>),
}

const NO_LINKED_CLASSES: &str = "it has no linked classes, without which the JVM stores none.";

impl Untrained {
    /// Whether the usual command for training would end the same way.
    pub fn has_own_remedy(&self) -> bool {
        matches!(self, Self::Zgc | Self::WideClassPointers | Self::NoModuleGraph(_))
    }
}

/// A layout as the text of a file.
#[derive(Debug)]
pub(crate) struct LayoutFile {
    pub name: String,
    pub toml: String,
    /// For an inferred layout, the built-in one that it started from.
    pub nearest: Option<String>,
    /// The keys that inference found in the file, such as `body.Method.flags`.
    pub found: BTreeSet<String>,
}
