//! What could not be read with certainty, and is therefore never guessed.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::section::Section;
use super::untrained::Untrained;

/// Something that every record has, unless the layout leaves its field open.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fact {
    /// Invocations and loops, and whether there is a stored profile
    Counts,
    /// Which methods are getters and setters
    TrivialMethods,
    /// Which methods are intrinsic, or must or must not be inlined
    InliningFlags,
    /// A profile's totals of traps and decompiles
    TrapCounts,
    /// The methods that the precompiler compiled
    StoredCode,
}

impl Fact {
    /// Those that depend on the layout.
    pub(crate) const OF_LAYOUT: [Self; 4] =
        [Self::Counts, Self::TrivialMethods, Self::InliningFlags, Self::TrapCounts];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Fact(Fact),
    Section(Section),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fact(fact) => fact.serialize(f),
            Self::Section(section) => section.fmt(f),
        }
    }
}

/// How a run was read from its cache. A snapshot does not keep it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    pub is_inferred: bool,
    pub file_size: Option<u64>,
    /// Set if the file was read for its contents, and holds no training data.
    pub untrained: Option<Untrained>,
    pub open_fields: OpenFields,
    /// Why the code region could not be proved.
    pub unproved_code: Option<String>,
}

/// The parts that cannot be read, each with the keys that the layout leaves open for it.
pub(crate) type OpenFields = BTreeMap<Part, Vec<String>>;

/// Two runs with the same data are equal, however they were read.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
