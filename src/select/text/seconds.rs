//! The rows of a table of compile time, for one rule or for several side by side.

use std::time::Duration;

use crate::output::{duration, share_of_time};
use crate::production::text::LOG_OPTION;
use crate::select::score::TierScore;

pub(crate) struct TimeRow {
    pub title: String,
    pub time: Duration,
    /// `None` for compiles that no stored code can spare.
    spared: Option<Duration>,
}

impl TimeRow {
    /// Each tier, the compiles that no rule spares, and the sum. `None` if the log does not show compile time.
    pub fn all(tiers: &[TierScore]) -> Option<Vec<Self>> {
        let all = TierScore::all_seconds(tiers)?;
        let of_tiers = tiers.iter().filter_map(|it| {
            let seconds = it.seconds?;
            Some((format!("tier {}", it.level), seconds.requested(), Some(seconds.spared)))
        });
        let others = [
            ("running loops (OSR)".into(), all.osr, None),
            ("again, as after a trap".into(), all.recompiled, None),
            ("all".into(), all.all(), Some(all.spared)),
        ];
        Some(
            of_tiers
                .chain(others)
                .map(|(title, time, spared)| Self { title, time, spared })
                .collect(),
        )
    }

    pub fn spared(&self) -> String {
        self.spared.map_or("-".into(), duration)
    }

    pub fn left(&self) -> String {
        duration(self.time - self.spared.unwrap_or_default())
    }

    pub fn share(&self) -> String {
        self.spared.map_or("-".into(), |spared| share_of_time(spared, self.time))
    }
}

/// What a score cannot tell, and what its figures rest on.
pub(crate) fn about_score(tiers: &[TierScore]) -> String {
    if TierScore::all_seconds(tiers).is_some() {
        "This is a model: it takes production to ask for the same compiles under any rule. The times are the compilers', in this run.".into()
    } else if tiers.iter().any(|it| it.loaded > 0) {
        "This counts compiles. A run that loads stored code cannot show the time that it was spared.".into()
    } else {
        format!(
            "This counts compiles, and a few of them take most of the time. To see the time, log with {LOG_OPTION}"
        )
    }
}
