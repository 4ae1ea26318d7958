//! What a file says about itself, with or without training data.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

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
pub(crate) enum FlagValue {
    /// As in `-XX:+UseCompressedOops`.
    Switch(bool),
    /// As in `-XX:TypeProfileWidth=2`.
    Number(u64),
}

/// A stretch of the file that the JVM maps as one.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Region {
    pub(crate) name: String,
    pub(crate) file_offset: u64,
    pub(crate) size: u64,
    pub(crate) crc: u32,
}

/// The class path and module path of the training run, which production must repeat.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ClassPaths {
    pub(crate) boot_class_path: Vec<String>,
    pub(crate) class_path: Vec<String>,
    pub(crate) module_path: Vec<String>,
}

impl ClassPaths {
    pub(crate) fn new([boot_class_path, class_path, module_path]: [Vec<String>; 3]) -> Self {
        Self { boot_class_path, class_path, module_path }
    }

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

/// A layout as the text of a file. It serializes as `aotscope layout` prints it.
#[derive(Debug)]
pub(crate) struct LayoutFile {
    pub(crate) name: String,
    pub(crate) toml: String,
    pub(crate) inference: Option<Inference>,
    /// Lines about the code region of a build with the precompiler, which no layout describes.
    pub(crate) code_region: Vec<String>,
}

/// How an inferred layout came about.
#[derive(Debug, Clone)]
pub(crate) struct Inference {
    /// The name of the built-in layout that it started from.
    pub nearest: String,
    /// The keys whose values the file itself showed, such as `body.Method.flags`.
    pub found: BTreeSet<String>,
}
