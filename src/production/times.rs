//! How long production's compilers worked on one method at one tier.

use std::time::Duration;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct CompileTimes {
    /// The first compile from the method's start, which stored code could spare: when it began, and how long it took.
    first: Option<(Duration, Duration)>,
    /// The later ones. The JVM makes them when it has thrown the first code away, mostly after a trap.
    pub recompiled: Duration,
    /// The compiles of a running loop.
    pub osr: Duration,
}

/// For the tiers 1 to 4.
pub(crate) type TimesByTier = [CompileTimes; 4];

impl CompileTimes {
    pub fn first(&self) -> Option<Duration> {
        self.first.map(|(_, time)| time)
    }

    pub fn total(&self) -> Duration {
        self.first().unwrap_or_default() + self.recompiled + self.osr
    }

    pub(super) fn add(&mut self, start: Duration, time: Duration, is_loop: bool) {
        // No compile takes a day, and with this limit no sum overflows.
        let time = time.min(Duration::from_secs(24 * 60 * 60));
        if is_loop {
            self.osr += time;
        } else if let Some(known) = self.first.replace((start, time)) {
            // The files of a log can come in any order.
            self.first = Some(known.min((start, time)));
            self.recompiled += known.max((start, time)).1;
        }
    }
}
