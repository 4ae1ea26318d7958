//! How a stock JDK's compilation policy uses a training record, under default flags.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use serde::Serialize;

use crate::production::ProductionRun;
use crate::training::{CodeLevels, Level, Method, Training, is_ripe_for_c2, jvm};

/// The JDKs whose production runs these predictions were compared with.
pub(crate) const MODELLED_JDKS: RangeInclusive<u32> = 25..=28;

/// What a stock JDK does with a method in production, under default flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Prediction {
    pub(crate) first_level: Option<Level>,
    pub(crate) early_c2: bool,
    pub(crate) skips_tier_3: bool,
    #[serde(skip)]
    pub(crate) has_profile: bool,
    /// The code that it loads from the cache, in place of those compiles.
    #[serde(skip_serializing_if = "is_none")]
    pub(crate) loads: CodeLevels,
}

fn is_none(levels: &CodeLevels) -> bool {
    levels.is_empty()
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
        let is_profile_enough =
            method.profile_counts.is_some_and(|it| top == Level::C2 || is_ripe_for_c2(it));
        Self {
            first_level,
            loads: method.stored_levels(),
            early_c2: top == Level::C2 && first_level == Some(Level::LIMITED_PROFILE),
            skips_tier_3: is_profile_enough
                && method.has_code()
                && first_level != Some(Level::SIMPLE),
            has_profile,
        }
    }
}

/// Whether a run left the profiles unused. With them, a JVM logs its replay, and gives a method that training compiled
/// its first compile at tier 2. Without them, many such methods go to tier 3 and never to tier 2.
pub(crate) fn ran_without_profiles(training: &Training, run: &ProductionRun) -> bool {
    const LEAST_METHODS: usize = 3;
    const ONE_IN: usize = 10;
    if run.shows_initialisations() {
        return false;
    }
    let for_tier_2 = training
        .methods
        .iter()
        .filter(|it| Prediction::of(it).first_level == Some(Level::LIMITED_PROFILE));
    let for_tier_2: HashSet<_> = for_tier_2.map(Method::as_logged).collect();
    let compiled =
        run.compiled.iter().filter(|(it, _)| for_tier_2.contains(&(&*it.name, it.bytecode_size)));
    let tiers = Vec::from_iter(compiled.map(|(_, tiers)| tiers.whole));
    let profiled_anew = tiers
        .iter()
        .filter(|it| it.contains(Level::FULL_PROFILE) && !it.contains(Level::LIMITED_PROFILE))
        .count();
    profiled_anew >= LEAST_METHODS && profiled_anew * ONE_IN >= tiers.len()
}

/// What differs between JDKs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Policy {
    /// The cache's JDK, if it may act otherwise.
    pub unmodelled_jdk: Option<u32>,
    /// A method that is left to the standard policy stays interpreted longer than without a record.
    pub delays_profiling: bool,
    pub missing_class: MissingClass,
    /// With JEP 544, a method gets its code once the classes that it waits for are initialised, without being hot.
    pub is_eager: bool,
}

/// What it does to an early C2 compile if an awaited class is not initialised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum MissingClass {
    /// The standard policy sends the method to C2 a little later.
    Delays,
    /// The standard policy sends it to C2 at the same event.
    NoEffect,
    /// By the source of JEP 544: neither its stored A4 code nor an early compile comes before the method is hot.
    HoldsBack,
    NotMeasured,
}

impl Policy {
    pub fn of(training: &Training) -> Self {
        let (jdk, is_eager) = (training.jdk(), !training.precompiler.is_absent());
        Self {
            is_eager,
            unmodelled_jdk: jdk.filter(|jdk| !MODELLED_JDKS.contains(jdk)),
            delays_profiling: jdk == Some(25),
            missing_class: match (jdk, training.jvm().map_or(0, jvm::update)) {
                _ if is_eager => MissingClass::HoldsBack,
                (Some(25), ..=3) | (Some(26), _) => MissingClass::Delays,
                (Some(25), 5..) | (Some(27 | 28), _) => MissingClass::NoEffect,
                _ => MissingClass::NotMeasured,
            },
        }
    }
}
