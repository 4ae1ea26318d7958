use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
}

pub(crate) type Sections = BTreeSet<Section>;

impl Section {
    /// Every section.
    pub const ALL: &[Self] =
        &[Self::InlineSizes, Self::Profiles, Self::Dependencies, Self::Classes];
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
