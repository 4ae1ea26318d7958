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
    /// The JVM erased a hot call's counts, so C2 may take it for rare
    ErasedReceivers,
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
    /// C2 left calls out of a method that has no stored profile. Only a log shows it
    MissingProfile,
    /// C2 left out a call that was rare in training. Only a log shows it
    RareCall,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::ErasedReceivers,
        Self::OrderDependentInlining,
        Self::ImmatureProfile,
        Self::PollutedBimorphic,
        Self::Megamorphic,
        Self::InliningBudget,
        Self::MissingProfile,
        Self::RareCall,
    ];

    pub(crate) fn needs_log(self) -> bool {
        matches!(self, Self::MissingProfile | Self::RareCall)
    }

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
