//! The limits by which C2 decides on inlining. Most are HotSpot's flags of the same name.

use clap::{Args, value_parser};

use crate::model::training::{Counts, Level, Training};

const TIER4_INVOCATIONS: u64 = 5000;
const TIER4_MIN_INVOCATIONS: u64 = 600;
const TIER4_INVOCATIONS_AND_LOOPS: u64 = 15000;
const TIER4_LOOPS: u64 = 40000;

#[derive(Debug, Clone, Copy, Args)]
#[command(next_help_heading = "Thresholds")]
pub(crate) struct Thresholds {
    #[command(flatten)]
    pub inline_small_code: InlineSmallCode,
    /// ProfileMaturityPercentage: the share of the tier 4 thresholds that makes a profile mature
    #[arg(long, value_name = "PERCENT", default_value_t = JVM.profile_maturity_percentage, value_parser = value_parser!(u8).range(0..=100))]
    pub profile_maturity_percentage: u8,
    /// TypeProfileMajorReceiverPercent: the share of calls at which C2 bets on one receiver
    #[arg(long, value_name = "PERCENT", default_value_t = JVM.type_profile_major_receiver_percent, value_parser = value_parser!(u8).range(0..=100))]
    pub type_profile_major_receiver_percent: u8,
    /// MaxTrivialSize: callees of up to this many bytecodes are inlined at any frequency
    #[arg(long, value_name = "BYTES", default_value_t = JVM.max_trivial_size)]
    pub max_trivial_size: u16,
    /// MaxInlineSize: the biggest callee at a site that is not hot
    #[arg(long, value_name = "BYTES", default_value_t = JVM.max_inline_size)]
    pub max_inline_size: u16,
    /// FreqInlineSize: the biggest callee at a hot site
    #[arg(long, value_name = "BYTES", default_value_t = JVM.freq_inline_size)]
    pub freq_inline_size: u16,
    /// InlineFrequencyRatio: calls per invocation that make a site hot
    #[arg(long, value_name = "RATIO", default_value_t = JVM.inline_frequency_ratio)]
    pub inline_frequency_ratio: f64,
    /// MinInlineFrequencyRatio: calls per invocation below which nothing is inlined
    #[arg(long, value_name = "RATIO", default_value_t = JVM.min_inline_frequency_ratio)]
    pub min_inline_frequency_ratio: f64,
    /// NodeCountInliningCutoff: the size of C2's graph at which it stops inlining
    #[arg(long, value_name = "NODES", default_value_t = JVM.node_count_inlining_cutoff)]
    pub node_count_inlining_cutoff: u32,
    /// DesiredMethodLimit: the inlined bytecodes at which C2 stops inlining
    #[arg(long, value_name = "BYTES", default_value_t = JVM.desired_method_limit)]
    pub desired_method_limit: u32,
    /// The largest share of calls beside two receivers that counts as a stray
    #[arg(long, value_name = "PERCENT", default_value_t = JVM.stray_percent, value_parser = value_parser!(u8).range(0..=100))]
    pub stray_percent: u8,
    /// The fewest profiled calls at a virtual site that is worth reporting
    #[arg(long, value_name = "CALLS", default_value_t = JVM.min_site_count)]
    pub min_site_count: u64,
}

const JVM: Thresholds = Thresholds {
    inline_small_code: InlineSmallCode { inline_small_code: None },
    profile_maturity_percentage: 20,
    type_profile_major_receiver_percent: 90,
    max_trivial_size: 6,
    max_inline_size: 35,
    freq_inline_size: 325,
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
    fn scaled(&self, tier4_threshold: u64) -> u64 {
        (tier4_threshold * u64::from(self.profile_maturity_percentage)).div_ceil(100)
    }

    /// The invocations that make a profile mature without any loops.
    pub fn mature_invocations(&self) -> u64 {
        self.scaled(TIER4_INVOCATIONS)
    }

    /// Whether C2 believes a profile with these counters of its own.
    pub fn is_mature(&self, profile: Counts) -> bool {
        let invocations = u64::from(profile.invocations);
        invocations >= self.mature_invocations()
            || invocations >= self.scaled(TIER4_MIN_INVOCATIONS)
                && profile.total() >= self.scaled(TIER4_INVOCATIONS_AND_LOOPS)
            || u64::from(profile.loops) >= self.scaled(TIER4_LOOPS)
    }
}

#[derive(Debug, Clone, Copy, Default, Args)]
pub(crate) struct InlineSmallCode {
    /// InlineSmallCode: a callee with more C2 code is not inlined [default: 2500; 1000 if training ran without C1]
    #[arg(long, value_name = "BYTES")]
    inline_small_code: Option<u32>,
}

impl InlineSmallCode {
    pub fn bytes(self, training: &Training) -> u32 {
        // Only the records of a whole run can show that there was no C1.
        let is_whole_run = training.declared_methods.is_some();
        let only_c2 = || {
            training
                .methods
                .iter()
                .all(|method| method.levels_seen.iter().all(|level| level == Level::C2))
        };
        self.inline_small_code
            .unwrap_or_else(|| if is_whole_run && only_c2() { 1000 } else { 2500 })
    }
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
