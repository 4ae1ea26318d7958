//! The groups of methods that a summary counts. `methods --topic` lists each by the same test.

use std::fmt;

use serde::Serialize;

use crate::analysis::terms::{is_hot, is_immature};
use crate::model::thresholds::Thresholds;
use crate::model::training::{Level, Loader, Method, Training};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Topic {
    ReachedC2,
    StoppedShort,
    ImmatureProfiles,
    CongestedQueue,
    CustomLoaders,
}

impl Topic {
    pub const ALL: [Self; 5] = [
        Self::ReachedC2,
        Self::StoppedShort,
        Self::ImmatureProfiles,
        Self::CongestedQueue,
        Self::CustomLoaders,
    ];

    pub fn counts(self, method: &Method, training: &Training, thresholds: &Thresholds) -> bool {
        let is_own = || method.has_code() && training.is_application_method(method);
        match self {
            Self::ReachedC2 => method.is_in_c2_code() && is_own(),
            // Tier 1 is the last stop for a method with nothing to profile.
            Self::StoppedShort => {
                is_hot(method)
                    && !method.is_in_c2_code()
                    && method.highest_top_level() != Level::SIMPLE
                    && is_own()
            }
            Self::ImmatureProfiles => is_immature(method, thresholds) && is_own(),
            // Of all loaders, because they share the queue.
            Self::CongestedQueue => method.compile_at(Level::LIMITED_PROFILE).is_some(),
            Self::CustomLoaders => method.loader == Loader::Custom && is_hot(method) && is_own(),
        }
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
