//! The limits by which C2 decides on inlining. Most are HotSpot's flags of the same name.

use super::error::BadValue;
use super::jvm;
use super::level::Level;
use super::method::Counts;
use super::run::Training;
use crate::error::Result;

const TIER4_INVOCATIONS: u64 = 5000;
const TIER4_MIN_INVOCATIONS: u64 = 600;
const TIER4_INVOCATIONS_AND_LOOPS: u64 = 15000;
const TIER4_LOOPS: u64 = 40000;

/// The limits by which a run is judged. The defaults are HotSpot's.
///
/// A cache does not store the JVM's inlining flags, so set the ones that training changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Thresholds {
    /// `None` for the default, which depends on the run.
    pub(crate) inline_small_code: Option<u32>,
    pub(crate) profile_maturity_percentage: u8,
    pub(crate) type_profile_major_receiver_percent: u8,
    pub(crate) max_trivial_size: u16,
    pub(crate) max_inline_size: u16,
    /// `None` for the default, which depends on the CPU.
    pub(crate) freq_inline_size: Option<u16>,
    pub(crate) inline_frequency_ratio: f64,
    pub(crate) min_inline_frequency_ratio: f64,
    pub(crate) node_count_inlining_cutoff: u32,
    pub(crate) desired_method_limit: u32,
    pub(crate) stray_percent: u8,
    pub(crate) min_site_count: u64,
}

pub(crate) const JVM: Thresholds = Thresholds {
    inline_small_code: None,
    profile_maturity_percentage: 20,
    type_profile_major_receiver_percent: 90,
    max_trivial_size: 6,
    max_inline_size: 35,
    freq_inline_size: None,
    inline_frequency_ratio: 0.25,
    min_inline_frequency_ratio: 0.0085,
    node_count_inlining_cutoff: 18000,
    desired_method_limit: 8000,
    stray_percent: 10,
    min_site_count: 1000,
};

impl Default for Thresholds {
    fn default() -> Self {
        JVM
    }
}

impl Thresholds {
    /// `InlineSmallCode`: a callee with more bytes of C2 code is not inlined.
    #[must_use]
    pub fn with_inline_small_code(self, value: u32) -> Self {
        Self { inline_small_code: Some(value), ..self }
    }

    /// `ProfileMaturityPercentage`: the share of the tier 4 thresholds that makes a profile mature.
    ///
    /// # Errors
    ///
    /// If it is over 100.
    pub fn with_profile_maturity_percentage(self, value: u8) -> Result<Self> {
        Ok(Self { profile_maturity_percentage: percentage(value)?, ..self })
    }

    /// `TypeProfileMajorReceiverPercent`: the share of calls at which C2 bets on one receiver.
    ///
    /// # Errors
    ///
    /// If it is over 100.
    pub fn with_type_profile_major_receiver_percent(self, value: u8) -> Result<Self> {
        Ok(Self { type_profile_major_receiver_percent: percentage(value)?, ..self })
    }

    /// `MaxTrivialSize`: callees of up to this many bytecodes are inlined at any frequency.
    #[must_use]
    pub fn with_max_trivial_size(self, value: u16) -> Self {
        Self { max_trivial_size: value, ..self }
    }

    /// `MaxInlineSize`: the biggest callee at a site that is not hot.
    #[must_use]
    pub fn with_max_inline_size(self, value: u16) -> Self {
        Self { max_inline_size: value, ..self }
    }

    /// `FreqInlineSize`: the biggest callee at a hot site.
    #[must_use]
    pub fn with_freq_inline_size(self, value: u16) -> Self {
        Self { freq_inline_size: Some(value), ..self }
    }

    /// `InlineFrequencyRatio`: calls per invocation that make a site hot.
    ///
    /// # Errors
    ///
    /// If it is negative or not finite.
    pub fn with_inline_frequency_ratio(self, value: f64) -> Result<Self> {
        Ok(Self { inline_frequency_ratio: ratio(value)?, ..self })
    }

    /// `MinInlineFrequencyRatio`: calls per invocation below which nothing is inlined.
    ///
    /// # Errors
    ///
    /// If it is negative or not finite.
    pub fn with_min_inline_frequency_ratio(self, value: f64) -> Result<Self> {
        Ok(Self { min_inline_frequency_ratio: ratio(value)?, ..self })
    }

    /// `NodeCountInliningCutoff`: the size of C2's graph at which it stops inlining.
    #[must_use]
    pub fn with_node_count_inlining_cutoff(self, value: u32) -> Self {
        Self { node_count_inlining_cutoff: value, ..self }
    }

    /// `DesiredMethodLimit`: the inlined bytecodes at which C2 stops inlining.
    #[must_use]
    pub fn with_desired_method_limit(self, value: u32) -> Self {
        Self { desired_method_limit: value, ..self }
    }

    /// The largest share of calls beside two receivers that counts as a stray.
    ///
    /// # Errors
    ///
    /// If it is over 100.
    pub fn with_stray_percent(self, value: u8) -> Result<Self> {
        Ok(Self { stray_percent: percentage(value)?, ..self })
    }

    /// The fewest profiled calls at a virtual site that is worth reporting.
    #[must_use]
    pub fn with_min_site_count(self, value: u64) -> Self {
        Self { min_site_count: value, ..self }
    }

    pub(crate) fn inline_small_code(&self, training: &Training) -> u32 {
        let default = || match cpu(training) {
            Some("ppc64" | "ppc64le") => 1500,
            Some("s390x") => 2000,
            _ if ran_without_c1(training) => 1000,
            _ => 2500,
        };
        self.inline_small_code.unwrap_or_else(default)
    }

    pub(crate) fn freq_inline_size(&self, training: &Training) -> u16 {
        self.freq_inline_size.unwrap_or(match cpu(training) {
            Some("ppc64" | "ppc64le" | "s390x") => 175,
            _ => 325,
        })
    }

    /// A *frequent* call is made often enough for each invocation of its caller to get C2's larger limits.
    pub(crate) fn is_frequent(&self, calls_per_invocation: f64) -> bool {
        calls_per_invocation >= self.inline_frequency_ratio
    }

    fn scaled(&self, tier4_threshold: u64) -> u64 {
        (tier4_threshold * u64::from(self.profile_maturity_percentage)).div_ceil(100)
    }

    /// The invocations that make a profile mature without any loops.
    pub(crate) fn mature_invocations(&self) -> u64 {
        self.scaled(TIER4_INVOCATIONS)
    }

    /// Whether C2 believes a profile with these counters of its own.
    pub(crate) fn is_mature(&self, profile: Counts) -> bool {
        let invocations = u64::from(profile.invocations);
        invocations >= self.mature_invocations()
            || invocations >= self.scaled(TIER4_MIN_INVOCATIONS)
                && profile.total() >= self.scaled(TIER4_INVOCATIONS_AND_LOOPS)
            || u64::from(profile.loops) >= self.scaled(TIER4_LOOPS)
    }
}

/// Whether a profile has the counts at which the JVM sends a method to C2.
pub(crate) fn is_ripe_for_c2(profile: Counts) -> bool {
    Thresholds { profile_maturity_percentage: 100, ..JVM }.is_mature(profile)
}

fn cpu(training: &Training) -> Option<&str> {
    Some(jvm::platform(training.jvm()?)?.split_once('-')?.1)
}

fn ran_without_c1(training: &Training) -> bool {
    // Only the records of a whole run can show that.
    let is_whole_run = training.declared_methods.is_some();
    let mut levels = training.methods.iter().flat_map(|method| method.levels_seen.iter());
    is_whole_run && levels.all(|level| level == Level::C2)
}

/// Every comparison with NaN is false, which would hide findings.
pub(crate) fn ratio(value: f64) -> Result<f64> {
    if value.is_finite() && value >= 0.0 { Ok(value) } else { Err(BadValue::Ratio(value).into()) }
}

fn percentage(value: u8) -> Result<u8> {
    if value <= 100 { Ok(value) } else { Err(BadValue::Percentage(value).into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_matures_at_a_fifth_of_each_tier_4_threshold() {
        let mature = |invocations, loops| JVM.is_mature(Counts { invocations, loops });
        assert!(mature(1000, 0) && mature(120, 2880) && mature(0, 8000));
        assert!(!mature(999, 0) && !mature(119, 7999) && !mature(120, 2879));
    }
}
