//! Tells a difference from noise, by Welch's t-test on the logarithms of the times.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::{Data, Median, Statistics};

use super::model::{Comparison, Outcome, Phase, Series, Variant};

/// The chance that a measurement of equal variants shows any difference. It is shared out among the comparisons (Bonferroni).
const FALSE_ALARM: f64 = 0.05;
/// Warm rounds that still gain less than this are taken as settled.
const SETTLED_WITHIN: f64 = 1.05;
const FEW_ROUNDS: usize = 4;

/// The median and the range of some times.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spread {
    pub least: f64,
    pub median: f64,
    pub most: f64,
}

impl Spread {
    pub fn of(times: &[f64]) -> Self {
        Self { least: times.min(), median: median(times), most: times.max() }
    }
}

fn median(times: &[f64]) -> f64 {
    Data::new(times.to_vec()).median()
}

/// A program that works for a fixed time has more rounds in one run than in another.
pub(super) fn common_rounds(variants: &[Series]) -> usize {
    variants.iter().flat_map(|it| &it.runs).map(|run| run.rounds_ms.len()).min().unwrap_or(1)
}

/// For each run: the sum of the rounds of warm-up, or the median of the others. Empty if the phase has no round.
pub(super) fn times(series: &Series, phase: Phase, rounds: usize) -> Vec<f64> {
    let parts =
        series.runs.iter().map(|run| &run.rounds_ms[phase.of(rounds)]).filter(|it| !it.is_empty());
    parts
        .map(|part| if phase == Phase::WarmUp { part.iter().sum() } else { median(part) })
        .collect()
}

pub(super) fn comparisons(variants: &[Series; 3]) -> Vec<Comparison> {
    let rounds = common_rounds(variants);
    let phases = Phase::ALL.into_iter().filter(|phase| !phase.of(rounds).is_empty());
    let pairs = Vec::from_iter(
        phases.flat_map(|phase| [(phase, Variant::NoCache), (phase, Variant::NoProfiles)]),
    );
    let compared = pairs.iter().map(|&(phase, against)| {
        let [cache, other] =
            [Variant::Cache, against].map(|it| times(&variants[it as usize], phase, rounds));
        let (ratio, range) = ratio_of(&cache, &other, FALSE_ALARM / pairs.len() as f64);
        let outcome = match range {
            Some((_, high)) if high < 1.0 => Outcome::Faster,
            Some((low, _)) if low > 1.0 => Outcome::Slower,
            _ => Outcome::NoDifferenceShown,
        };
        let (low, high) = range.unzip();
        Comparison { against, phase, ratio, low, high, outcome }
    });
    compared.collect()
}

/// Whether no variant was still getting faster in its last rounds.
pub(super) fn is_settled(variants: &[Series; 3]) -> Option<bool> {
    let rounds = common_rounds(variants);
    // The halves of a short warm phase would be too noisy, so it is compared with as many rounds before it.
    let warm = Phase::Warm.of(rounds).len();
    let half = (warm / 2).max(warm.min(FEW_ROUNDS));
    let still_gains = |series: &Series| {
        let gains = Vec::from_iter(series.runs.iter().map(|run| {
            let (earlier, later) = run.rounds_ms[rounds - 2 * half..rounds].split_at(half);
            median(earlier) / median(later)
        }));
        let (gain, range) = ratio_of(&gains, &[1.0, 1.0], FALSE_ALARM);
        gain > SETTLED_WITHIN && range.is_none_or(|(low, _)| low > 1.0)
    };
    // With two rounds, nothing shows that the second is like a later one.
    (rounds > 1).then(|| rounds > 2 && !variants.iter().any(still_gains))
}

/// The ratio of the geometric means, and the range that misses the true ratio with this chance.
fn ratio_of(one: &[f64], other: &[f64], chance: f64) -> (f64, Option<(f64, f64)>) {
    let [(mean, noise, count), (other_mean, other_noise, other_count)] =
        [one, other].map(|times| {
            let logarithms = || times.iter().map(|time| time.ln());
            let count = times.len() as f64;
            (logarithms().mean(), logarithms().variance() / count, count)
        });
    let (difference, total_noise) = (mean - other_mean, noise + other_noise);
    let freedom = total_noise.powi(2)
        / (noise.powi(2) / (count - 1.0) + other_noise.powi(2) / (other_count - 1.0));
    let margin = StudentsT::new(0.0, 1.0, freedom)
        .map(|it| it.inverse_cdf(1.0 - chance / 2.0) * total_noise.sqrt());
    (
        difference.exp(),
        margin.ok().map(|margin| ((difference - margin).exp(), (difference + margin).exp())),
    )
}

#[cfg(test)]
mod tests {
    use super::super::model::Run;
    use super::*;

    /// Seven runs of each variant. `time` is given the variant and the round.
    fn variants(rounds: usize, mut time: impl FnMut(Variant, usize) -> f64) -> [Series; 3] {
        Variant::ALL.map(|name| {
            let run = |_| Run {
                rounds_ms: (0..rounds).map(|round| time(name, round)).collect(),
                cpu_ms: 0.0,
            };
            Series { name, runs: (0..7).map(run).collect() }
        })
    }

    /// Real times have a floor and a long tail.
    fn noise(random: &mut fastrand::Rng) -> f64 {
        1.0 - 0.05 * random.f64().ln()
    }

    #[test]
    fn the_range_is_that_of_welchs_test() {
        // The logarithms are 1, 2, 3 and 3, 4, 5: four degrees of freedom, for which the tables have 2.776.
        let [one, other] = [[1.0, 2.0, 3.0], [3.0, 4.0, 5.0]].map(|it| it.map(f64::exp));
        let (ratio, range) = ratio_of(&one, &other, 0.05);
        assert!((ratio.ln() + 2.0).abs() < 1e-9);
        assert!((range.unwrap().1.ln() + 2.0 - 2.776 * (2.0_f64 / 3.0).sqrt()).abs() < 1e-3);
        assert_eq!(ratio_of(&[2.0], &[1.0], 0.05).1, None);
    }

    #[test]
    fn equal_variants_show_a_difference_in_at_most_one_try_of_twenty() {
        let random = &mut fastrand::Rng::with_seed(1);
        let mut shows_any = || {
            comparisons(&variants(9, |_, _| noise(random)))
                .iter()
                .any(|it| it.outcome != Outcome::NoDifferenceShown)
        };
        assert!((0..2000).filter(|_| shows_any()).count() <= 100);
    }

    #[test]
    fn a_cache_can_be_faster_first_and_slower_later() {
        let random = &mut fastrand::Rng::with_seed(1);
        let measured = variants(12, |variant, round| match (variant, round) {
            (Variant::NoCache, 0) => 900.0,
            (_, 0) => 500.0,
            (Variant::Cache, 8..) => 30.0,
            _ => 10.0,
        } * noise(random));
        let outcomes = Vec::from_iter(comparisons(&measured).iter().map(|it| it.outcome));
        use Outcome::{Faster, NoDifferenceShown as Same, Slower};
        assert_eq!(outcomes, [Faster, Same, Same, Same, Slower, Slower]);
        assert_eq!(is_settled(&measured), Some(true));
        assert_eq!(
            is_settled(&variants(12, |_, round| noise(random) * 100.0 / (round + 1) as f64)),
            Some(false)
        );
        assert_eq!(
            [1, 2].map(|rounds| is_settled(&variants(rounds, |_, _| 1.0))),
            [None, Some(false)]
        );
    }
}
