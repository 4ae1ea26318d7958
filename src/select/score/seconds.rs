//! Where the time of production's compilers went, and how much of it a rule would have spared.

use std::iter::Sum;
use std::time::Duration;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::requests::{Answer, Request};
use crate::select::applied::Applied;
use crate::training::Level;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Seconds {
    /// This and `left` divide the first compile of each method at the tier.
    pub spared: Duration,
    pub left: Duration,
    pub osr: Duration,
    pub recompiled: Duration,
}

impl Seconds {
    pub(super) fn of(request: &Request<'_>, rule: &Applied<'_, '_>, tier: Level) -> Self {
        let times = request.times_at(tier);
        let first = times.first().unwrap_or_default();
        let is_spared =
            request.is_at(tier) && !matches!(request.answer(rule, tier), Answer::Left(_));
        let spared = if is_spared { first } else { Duration::ZERO };
        Self { spared, left: first - spared, osr: times.osr, recompiled: times.recompiled }
    }

    pub fn requested(&self) -> Duration {
        self.spared + self.left
    }

    pub fn all(&self) -> Duration {
        self.requested() + self.osr + self.recompiled
    }
}

impl Sum for Seconds {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, it| Self {
            spared: sum.spared + it.spared,
            left: sum.left + it.left,
            osr: sum.osr + it.osr,
            recompiled: sum.recompiled + it.recompiled,
        })
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Seconds", 5)?;
        json.serialize_field("requested", &as_seconds(self.requested()))?;
        json.serialize_field("spared", &as_seconds(self.spared))?;
        json.serialize_field("left", &as_seconds(self.left))?;
        json.serialize_field("osr", &as_seconds(self.osr))?;
        json.serialize_field("recompiled", &as_seconds(self.recompiled))?;
        json.end()
    }
}

/// With one division, so that it prints with no more digits than it has.
pub(super) fn as_seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}
