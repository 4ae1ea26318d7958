//! A measurement in words.

use std::fmt;
use std::time::Duration;

use super::model::{Comparison, Measurement, Outcome, Phase, Variant};
use super::statistics::{Spread, common_rounds, times};
use crate::output::Column::{Left, Right};
use crate::output::{DOUBTFUL, Page, Report, counted, duration, joined, row};

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::NoDifferenceShown => "no difference shown",
        })
    }
}

/// `faster: 0.58 (0.54 to 0.62)`
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:.2}", self.outcome, self.ratio)?;
        self.low.zip(self.high).map_or(Ok(()), |(low, high)| write!(f, " ({low:.2} to {high:.2})"))
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} to {})", millis(self.median), millis(self.least), millis(self.most))
    }
}

pub(crate) fn millis(time: f64) -> String {
    duration(Duration::from_secs_f64(time / 1e3))
}

pub(crate) const COMPARISON_TITLES: [&str; 3] =
    ["time with the cache", "against no cache", "against no profiles"];

impl Variant {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::NoCache => "no cache",
            Self::Cache => "cache",
            Self::NoProfiles => "no profiles",
        }
    }
}

impl Measurement {
    pub(crate) fn rounds(&self) -> usize {
        common_rounds(&self.variants)
    }

    /// Each phase that has a round, with its comparisons against no cache and against no profiles.
    pub(crate) fn phases(&self) -> impl Iterator<Item = (&'static str, &[Comparison; 2])> {
        self.comparisons.as_chunks().0.iter().map(|pair: &[Comparison; 2]| {
            let title = match pair[0].phase {
                Phase::First if self.is_service => "start",
                Phase::First if self.rounds() == 1 => "the whole run",
                Phase::First => "first round",
                Phase::WarmUp => "warm-up",
                Phase::Warm => "a warm round",
            };
            (title, pair)
        })
    }

    pub(crate) fn spreads(&self, phase: Phase) -> [Spread; 3] {
        self.variants.each_ref().map(|series| Spread::of(&times(series, phase, self.rounds())))
    }

    /// What changes the reading of the figures.
    pub(crate) fn warnings(&self) -> Vec<&'static str> {
        let is_slowed = |it: &Comparison| {
            (it.phase, it.against, it.outcome)
                == (Phase::Warm, Variant::NoProfiles, Outcome::Slower)
        };
        let warnings = [
            (
                self.comparisons.iter().any(is_slowed),
                "The stored profiles slow the warm program. `aotscope findings CACHE` names the calls and the remedies.",
            ),
            (
                self.is_settled == Some(false),
                "The rounds had not settled, so the warm program may differ. Measure more rounds.",
            ),
            (
                self.has_stored_code,
                "On this JDK, turning the profiles off drops the stored code too.",
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
    }

    pub(crate) fn method(&self) -> String {
        let runs = counted(self.variants[0].runs.len(), "run");
        let [warm_up, warm] = [Phase::WarmUp, Phase::Warm].map(|it| it.of(self.rounds()).len());
        match self.rounds() {
            1 => format!("{runs} of each variant, in turns."),
            _ => format!(
                "{runs} of each variant, in turns. Each has {} of warm-up and {warm} warm.",
                counted(warm_up, "round")
            ),
        }
    }

    pub(crate) fn shown_launch(&self) -> String {
        joined(&self.launch, " ")
    }
}

impl Report for Measurement {
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        let rows = self
            .phases()
            .map(|(title, [no_cache, no_profiles])| row![title, no_cache, no_profiles]);
        page.whole_table(COMPARISON_TITLES.map(Left), rows);
        self.warnings().iter().for_each(|warning| page.styled(DOUBTFUL, warning));
        page.gap();
        let [no_cache, cache, no_profiles] = Variant::ALL.map(|it| Right(it.title()));
        let rows = self.phases().map(|(title, pair)| {
            let [no_cache, cache, no_profiles] =
                self.spreads(pair[0].phase).map(|it| millis(it.median));
            row![title, no_cache, cache, no_profiles]
        });
        page.whole_table([Left("median"), no_cache, cache, no_profiles], rows);
        page.note(self.method());
    }
}
