//! The options that set `Thresholds`.

use clap::{Args, value_parser};

use crate::training::{JVM, Thresholds, ratio};

#[derive(Debug, Clone, Copy, Args)]
#[command(next_help_heading = "Thresholds")]
pub(super) struct ThresholdArgs {
    #[command(flatten)]
    inline_small_code: InlineSmallCode,
    #[command(flatten)]
    maturity: Maturity,
    /// TypeProfileMajorReceiverPercent: the share of calls at which C2 bets on one receiver
    #[arg(long, value_name = "PERCENT", default_value_t = JVM.type_profile_major_receiver_percent, value_parser = value_parser!(u8).range(0..=100))]
    type_profile_major_receiver_percent: u8,
    /// MaxTrivialSize: callees of up to this many bytecodes are inlined at any frequency
    #[arg(long, value_name = "BYTES", default_value_t = JVM.max_trivial_size)]
    max_trivial_size: u16,
    /// MaxInlineSize: the biggest callee at a site that is not hot
    #[arg(long, value_name = "BYTES", default_value_t = JVM.max_inline_size)]
    max_inline_size: u16,
    /// FreqInlineSize: the biggest callee at a hot site [default: 325; 175 on ppc64le]
    #[arg(long, value_name = "BYTES")]
    freq_inline_size: Option<u16>,
    /// InlineFrequencyRatio: calls per invocation that make a site hot
    #[arg(long, value_name = "RATIO", default_value_t = JVM.inline_frequency_ratio, value_parser = parse_ratio)]
    inline_frequency_ratio: f64,
    /// MinInlineFrequencyRatio: calls per invocation below which nothing is inlined
    #[arg(long, value_name = "RATIO", default_value_t = JVM.min_inline_frequency_ratio, value_parser = parse_ratio)]
    min_inline_frequency_ratio: f64,
    /// NodeCountInliningCutoff: the size of C2's graph at which it stops inlining
    #[arg(long, value_name = "NODES", default_value_t = JVM.node_count_inlining_cutoff)]
    node_count_inlining_cutoff: u32,
    /// DesiredMethodLimit: the inlined bytecodes at which C2 stops inlining
    #[arg(long, value_name = "BYTES", default_value_t = JVM.desired_method_limit)]
    desired_method_limit: u32,
    /// The largest share of calls beside two receivers that counts as a stray
    #[arg(long, value_name = "PERCENT", default_value_t = JVM.stray_percent, value_parser = value_parser!(u8).range(0..=100))]
    stray_percent: u8,
    /// The fewest profiled calls at a virtual site that is worth reporting
    #[arg(long, value_name = "CALLS", default_value_t = JVM.min_site_count)]
    min_site_count: u64,
}

impl ThresholdArgs {
    pub fn thresholds(&self) -> Thresholds {
        Thresholds {
            inline_small_code: self.inline_small_code.inline_small_code,
            profile_maturity_percentage: self.maturity.profile_maturity_percentage,
            type_profile_major_receiver_percent: self.type_profile_major_receiver_percent,
            max_trivial_size: self.max_trivial_size,
            max_inline_size: self.max_inline_size,
            freq_inline_size: self.freq_inline_size,
            inline_frequency_ratio: self.inline_frequency_ratio,
            min_inline_frequency_ratio: self.min_inline_frequency_ratio,
            node_count_inlining_cutoff: self.node_count_inlining_cutoff,
            desired_method_limit: self.desired_method_limit,
            stray_percent: self.stray_percent,
            min_site_count: self.min_site_count,
        }
    }
}

#[derive(Debug, Clone, Copy, Args)]
pub(super) struct Maturity {
    /// ProfileMaturityPercentage: the share of the tier 4 thresholds that makes a profile mature
    #[arg(long, value_name = "PERCENT", default_value_t = JVM.profile_maturity_percentage, value_parser = value_parser!(u8).range(0..=100))]
    profile_maturity_percentage: u8,
}

impl Maturity {
    pub fn thresholds(self) -> Thresholds {
        Thresholds { profile_maturity_percentage: self.profile_maturity_percentage, ..JVM }
    }
}

#[derive(Debug, Clone, Copy, Default, Args)]
pub(super) struct InlineSmallCode {
    /// InlineSmallCode: a callee with more C2 code is not inlined [default: 2500; 1000 if training ran without C1; 1500 on ppc64le]
    #[arg(long, value_name = "BYTES")]
    inline_small_code: Option<u32>,
}

impl InlineSmallCode {
    pub fn thresholds(self) -> Thresholds {
        Thresholds { inline_small_code: self.inline_small_code, ..JVM }
    }
}

fn parse_ratio(text: &str) -> Result<f64, Box<dyn std::error::Error + Send + Sync>> {
    Ok(ratio(text.parse()?)?)
}
