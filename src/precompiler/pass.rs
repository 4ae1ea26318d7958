use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;

use super::CodeLevel;
use crate::training::{CompileId, Level, Method};
use crate::typed::OneOrMore;

/// One pass of the precompiler. It takes the methods that meet all of its conditions.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Pass {
    /// The level that it logs.
    pub level: CodeLevel,
    /// The method's highest top-level compile is one of these.
    highest_top_level: Option<OneOrMore<Level>>,
    /// The highest tier that compiled or inlined the method is one of these.
    highest_level: Option<OneOrMore<Level>>,
    /// The method has a top-level compile at one of these tiers.
    compiled_at: Option<OneOrMore<Level>>,
    /// The method's profiled count is at least this.
    #[serde(default)]
    min_count: u64,
    #[serde(default)]
    pub order: Order,
}

impl Pass {
    pub fn takes(&self, method: &Method) -> bool {
        fn holds(condition: &Option<OneOrMore<Level>>, test: impl Fn(Level) -> bool) -> bool {
            condition.as_ref().is_none_or(|levels| levels.0.iter().copied().any(test))
        }
        holds(&self.highest_top_level, |level| level == method.highest_top_level())
            && holds(&self.highest_level, |level| level == method.highest_level())
            && holds(&self.compiled_at, |level| method.compile_at(level).is_some())
            && method.profiled_count() >= self.min_count
    }

    /// `highest top-level compile 2 or 3`
    pub fn condition(&self) -> String {
        let conditions = [
            ("highest top-level compile", &self.highest_top_level),
            ("highest level", &self.highest_level),
            ("compiled at tier", &self.compiled_at),
        ];
        let mut parts = Vec::new();
        for (name, levels) in conditions {
            match levels
                .as_ref()
                .map(|levels| levels.0.iter().map(Level::to_string).collect::<Vec<_>>())
            {
                Some(levels) if levels.is_empty() => return "nothing".into(),
                Some(levels) => parts.push(format!("{name} {}", levels.join(" or "))),
                None => {}
            }
        }
        parts.extend(
            (self.min_count > 0).then(|| format!("profiled count from {}", self.min_count)),
        );
        if parts.is_empty() { "everything".into() } else { parts.join(", ") }
    }
}

/// The order of compilation within a pass. Methods without the compile id come last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
pub(super) enum Order {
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

impl Order {
    /// The id that is reported with a method, and that all but `hotness` sort by.
    pub fn compile_id(self, method: &Method) -> Option<CompileId> {
        match self {
            Self::SmallestId | Self::Hotness => method.slots.iter().flatten().min().copied(),
            Self::Tier1Id => method.compile_at(Level::SIMPLE),
            Self::Tier2Id => method.compile_at(Level::LIMITED_PROFILE),
            Self::Tier3Id => method.compile_at(Level::FULL_PROFILE),
            Self::Tier4Id => method.compile_at(Level::C2),
        }
    }

    /// A stable sort, so that ties stay in the order of their names.
    pub fn sort(self, selected: &mut [super::Selected<'_>]) {
        if self == Self::Hotness {
            selected.sort_by_key(|entry| {
                Reverse((entry.method.profiled_count(), entry.method.bytecode_size))
            });
        } else {
            selected.sort_by_key(|entry| entry.compile_id.map_or(u64::MAX, |id| id.0.into()));
        }
    }
}
