//! The kinds of finding, which an expectations file names too.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of inlining problem. It displays as the commands spell it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A big callee is inlined by the callers that met it before it was compiled
    OrderDependentInlining,
    /// An inlined method's profile is too young for C2 to inline its calls
    ImmatureProfile,
    /// A stray count keeps C2 from inlining a site's two receivers
    PollutedBimorphic,
    /// A hot site has no receiver that C2 can bet on
    Megamorphic,
    /// A C2 compile probably ran out of nodes or inlined bytecodes
    InliningBudget,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::OrderDependentInlining,
        Self::ImmatureProfile,
        Self::PollutedBimorphic,
        Self::Megamorphic,
        Self::InliningBudget,
    ];

    /// Whether it rests on figures that the cache does not store.
    pub(crate) fn is_estimate(self) -> bool {
        self == Self::InliningBudget
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
