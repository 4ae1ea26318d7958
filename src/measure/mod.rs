//! Times a launch with a cache, without it, and with it but without its profiles.

mod error;
mod interrupt;
mod launches;
mod model;
mod process;
mod statistics;
mod stopwatch;
pub(crate) mod text;

use std::time::Duration;

use self::interrupt::Interrupt;
pub(crate) use self::launches::Launches;
pub(crate) use self::model::{Measurement, Outcome, Run, Series, Variant};
pub(crate) use self::statistics::Spread;
use self::stopwatch::Stopwatch;
pub(crate) use self::stopwatch::{MAX_ROUNDS, Rounds};
use crate::error::Result;

pub(crate) struct Plan {
    pub rounds: Rounds,
    /// How often each variant runs.
    pub runs: usize,
    /// For one round.
    pub time_limit: Duration,
}

impl Plan {
    /// The variants take turns, so that a machine whose speed drifts treats them alike.
    pub fn carry_out(&self, launches: &Launches, after_run: impl Fn()) -> Result<Measurement> {
        let interrupt = &Interrupt::catch()?;
        let stopwatch = Stopwatch { rounds: &self.rounds, time_limit: self.time_limit, interrupt };
        let mut variants = Variant::ALL.map(|name| Series { name, runs: Vec::new() });
        for _ in 0..self.runs {
            let mut order = Variant::ALL;
            fastrand::shuffle(&mut order);
            for variant in order {
                let run = stopwatch.time(launches.of(variant));
                variants[variant as usize].runs.push(run.map_err(|error| error.at(variant))?);
                after_run();
            }
        }
        Ok(Measurement {
            launch: launches.shown.clone(),
            is_service: matches!(self.rounds, Rounds::OfLoad { .. }),
            has_stored_code: launches.has_stored_code,
            comparisons: statistics::comparisons(&variants),
            is_settled: statistics::is_settled(&variants),
            variants,
        })
    }
}
