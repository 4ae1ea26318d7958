//! The groups of methods that a summary counts. `methods --topic` lists each by the same test.

use std::fmt;

use serde::Serialize;

use crate::error::Result;
use crate::methods::Methods;
use crate::training::{
    Fact, Level, Loader, Method, Thresholds, Training, has_reached_c2, is_hot, is_immature,
};

/// A group of methods that a summary counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum Topic {
    /// The application's methods that C2 compiled or inlined.
    ReachedC2,
    /// The application's hot methods that C2 did not.
    StoppedShort,
    /// The application's methods that C2 inlined with an immature profile.
    ImmatureProfiles,
    /// Any method with a tier 2 compile.
    CongestedQueue,
    /// The hot methods of custom class loaders.
    CustomLoaders,
}

impl Topic {
    /// Every topic.
    pub const ALL: &[Self] = &Self::EACH;

    pub(crate) const EACH: [Self; 5] = [
        Self::ReachedC2,
        Self::StoppedShort,
        Self::ImmatureProfiles,
        Self::CongestedQueue,
        Self::CustomLoaders,
    ];

    /// The methods of the topic that are wanted too, hottest first.
    pub fn methods<'t>(
        self,
        training: &'t Training,
        thresholds: &Thresholds,
        wanted: impl Fn(&Method) -> bool,
    ) -> Result<Methods<'t>> {
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods])?;
        Ok(Methods::of(training, |method| {
            self.counts(method, training, thresholds) && wanted(method)
        }))
    }

    pub(crate) fn counts(
        self,
        method: &Method,
        training: &Training,
        thresholds: &Thresholds,
    ) -> bool {
        let is_own = || method.has_code() && training.is_application_method(method);
        match self {
            Self::ReachedC2 => has_reached_c2(method) && is_own(),
            // Tier 1 is the last stop for a method with nothing to profile.
            Self::StoppedShort => {
                is_hot(method)
                    && !method.is_in_c2_code()
                    && method.highest_top_level() != Level::SIMPLE
                    && is_own()
            }
            Self::ImmatureProfiles => is_immature(method, thresholds) && is_own(),
            // The methods of every loader count, because they share the queue.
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
