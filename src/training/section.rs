use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::Unavailable;
use crate::error::Error;

/// A bulky part of the training data, decoded or stored only on request.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Section {
    /// The callee sizes that each C2 compile saw
    InlineSizes,
    /// Call sites, branches and traps
    Profiles,
    /// The classes that each C2 compile waits for
    Dependencies,
    /// Every class in the cache, with its supertypes and methods
    Classes,
    /// The jars and modules, each with its count of classes and the names of the trained ones
    Sources,
    /// Each class's source and bytes, and what else takes space
    Contents,
}

pub(crate) type Sections = BTreeSet<Section>;

impl Section {
    /// The sections that a snapshot has unless it is told otherwise.
    pub const DEFAULT: &[Self] = &[Self::InlineSizes, Self::Sources];

    /// Every section.
    pub const ALL: &[Self] = &[
        Self::InlineSizes,
        Self::Profiles,
        Self::Dependencies,
        Self::Classes,
        Self::Sources,
        Self::Contents,
    ];

    /// Those that are read with the records of methods. The other two describe the file.
    pub(crate) const OF_RECORDS: &[Self] =
        &[Self::InlineSizes, Self::Profiles, Self::Dependencies, Self::Classes];

    /// The error for a snapshot that lacks them.
    pub(crate) fn missing(sections: &[Self]) -> Error {
        Unavailable::Sections(sections.iter().map(Self::to_string).collect()).into()
    }
}

/// What to read of a cache. A snapshot gives all that it holds.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Wanted<'a> {
    pub records: Records,
    /// An input that lacks one of these is an error.
    pub required: &'a [Section],
    /// These are read if the input has them.
    pub optional: &'a [Section],
    /// The strings that training left are counted, which takes a walk over the whole heap.
    pub counts_strings: bool,
}

/// Whether the training records of methods are read.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Records {
    #[default]
    Required,
    /// A file without training data gives what else it has.
    Optional,
    Skipped,
}

impl<'a> Wanted<'a> {
    pub fn required(required: &'a [Section]) -> Self {
        Self { required, ..Self::default() }
    }

    pub fn optional(optional: &'a [Section]) -> Self {
        Self { optional, ..Self::default() }
    }

    pub fn with_records(self, records: Records) -> Self {
        Self { records, ..self }
    }

    pub fn with_count_of_strings(self) -> Self {
        Self { counts_strings: true, ..self }
    }

    pub fn sections(self) -> Sections {
        self.required.iter().chain(self.optional).copied().collect()
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
