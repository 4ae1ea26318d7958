//! How a stock JDK's compilation policy uses a training record, under default flags.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::model::training::{Level, Method, Training};

/// The JDKs whose production runs these predictions were compared with.
pub(crate) const MODELLED_JDKS: RangeInclusive<u32> = 25..=28;

/// What a stock JDK does with a method in production, under default flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Prediction {
    pub(crate) first_level: Option<Level>,
    pub(crate) early_c2: bool,
}

impl Prediction {
    pub(crate) fn of(method: &Method) -> Self {
        let (top, has_profile) = (method.highest_top_level(), method.profile_counts.is_some());
        let first_level = if !method.has_code() {
            None
        } else if method.traits.is_trivial {
            Some(Level::SIMPLE)
        } else if method.is_in_c2_code() && !has_profile {
            Some(Level::FULL_PROFILE)
        } else {
            match top {
                Level::NONE => None,
                Level::SIMPLE => Some(Level::SIMPLE),
                _ => Some(Level::LIMITED_PROFILE),
            }
        };
        Self {
            first_level,
            early_c2: top == Level::C2 && first_level == Some(Level::LIMITED_PROFILE),
        }
    }

    /// The tier of its first compile. `None` where the standard policy decides.
    pub fn first_level(&self) -> Option<Level> {
        self.first_level
    }

    /// Whether C2 compiles it from its stored profile, once its dependencies are initialised.
    pub fn early_c2(&self) -> bool {
        self.early_c2
    }
}

/// The cache's JDK, if it may act otherwise.
pub(crate) fn unmodelled_jdk(training: &Training) -> Option<u32> {
    training.jdk().filter(|jdk| !MODELLED_JDKS.contains(jdk))
}
