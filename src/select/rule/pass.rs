use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::OneOrMore;
use crate::training::{CodeLevel, Level};

/// One pass of the precompiler. It takes the methods that meet all of its conditions.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pass {
    /// The level that it logs.
    pub level: CodeLevel,
    /// The method's highest top-level compile is one of these.
    pub highest_top_level: Option<OneOrMore<Level>>,
    /// The highest tier that compiled or inlined the method is one of these.
    pub highest_level: Option<OneOrMore<Level>>,
    /// The method has a top-level compile at one of these tiers.
    pub compiled_at: Option<OneOrMore<Level>>,
    /// The method's profiled count is at least this.
    #[serde(default)]
    pub min_count: u64,
    #[serde(default)]
    pub order: Order,
}

/// The order of compilation within a pass. Methods without the compile id come last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
pub(crate) enum Order {
    /// By the smallest id among the method's compiles.
    #[default]
    #[serde(rename = "smallest-id")]
    SmallestId,
    /// By profiled count, highest first, and larger bytecode first on ties.
    #[serde(rename = "hotness")]
    Hotness,
    #[serde(rename = "tier-1-id")]
    Tier1Id,
    #[serde(rename = "tier-2-id")]
    Tier2Id,
    #[serde(rename = "tier-3-id")]
    Tier3Id,
    #[serde(rename = "tier-4-id")]
    Tier4Id,
}
