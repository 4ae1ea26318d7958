//! How a stock JDK's compilation policy uses a training record, under default flags.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::model::training::{Level, Method, Training};

/// The JDKs whose production runs these predictions were compared with.
const MODELLED_JDKS: RangeInclusive<u32> = 25..=28;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Prediction {
    /// `None` where the standard policy decides.
    pub first_level: Option<Level>,
    /// Whether C2 compiles it from its stored profile, once its dependencies are initialised.
    pub early_c2: bool,
}

impl Prediction {
    pub fn of(method: &Method) -> Self {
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

    pub fn describe(self) -> &'static str {
        match self.first_level {
            None => "the standard policy decides, as it would without a cache",
            Some(Level::SIMPLE) => "compiled at tier 1, where it stays",
            Some(Level::FULL_PROFILE) => {
                "compiled at tier 3 first, because it has no stored profile"
            }
            Some(_) if self.early_c2 => {
                "compiled at tier 2 first, then early by C2 from its stored profile"
            }
            Some(_) => "compiled at tier 2 first, with no early C2 compile",
        }
    }
}

/// A warning, if the cache's JDK may act otherwise.
pub(crate) fn unmodelled(training: &Training) -> Option<String> {
    let jdk = training.jdk().filter(|jdk| !MODELLED_JDKS.contains(jdk))?;
    Some(format!(
        "The policy of JDK {jdk} is not modelled: this is what JDK {} to {} would do with the same training.",
        MODELLED_JDKS.start(),
        MODELLED_JDKS.end()
    ))
}
