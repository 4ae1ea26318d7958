//! The time that a rule spares, against the bytes that it stores, as its budget grows.

use std::time::Duration;

use foldhash::HashMap;

use super::requests::{requests, spares};
use super::seconds::Seconds;
use crate::error::Result;
use crate::production::ProductionRun;
use crate::select::applied::Applied;
use crate::select::code_size::CodeSize;
use crate::training::{CodeLevels, Filter, Level, is_selectable};

const PERCENT: usize = 100;

#[derive(Debug, Clone)]
pub(crate) struct Curve {
    pub rule: String,
    /// With a budget of 0%, 1% and so on up to 100% in every pass, in place of the budgets that the rule has.
    pub points: [Point; PERCENT + 1],
    /// With the rule's own budgets.
    pub as_written: Point,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Point {
    pub bytes: u64,
    pub spared: Duration,
}

impl Curve {
    /// The log must show compile time.
    pub fn of(rule: &Applied<'_, '_>, run: &ProductionRun) -> Result<Self> {
        // For each method and level, the smallest budget in percent that has room for its code.
        let mut least_budget = HashMap::<_, HashMap<_, usize>>::default();
        let (mut points, mut as_written) = ([Point::default(); PERCENT + 1], Point::default());
        for pass in &rule.passes {
            let so_far = pass.bytes_so_far();
            let all = so_far.last().copied().unwrap_or(0).max(1);
            for (&method, bytes) in pass.methods.iter().zip(so_far) {
                let percent = (bytes * PERCENT as u64).div_ceil(all) as usize;
                let levels = least_budget.entry(&method.name).or_default();
                levels.entry(pass.level).and_modify(|it| *it = percent.min(*it)).or_insert(percent);
            }
        }
        for method in &rule.training.methods {
            let levels = least_budget.get(&method.name).filter(|_| is_selectable(method));
            for (&level, &percent) in levels.into_iter().flatten() {
                let bytes = CodeSize::of(method, level).bytes;
                points[percent].bytes += bytes;
                as_written.bytes += if rule.levels(method).contains(level) { bytes } else { 0 };
            }
        }

        for request in requests(rule.training, run, &Filter::default())? {
            let code = request.records.iter().filter_map(|it| least_budget.get(&it.name)).flatten();
            for tier in Level::COMPILED.into_iter().filter(|&it| request.is_at(it)) {
                let sparing = code
                    .clone()
                    .filter(|&(&level, _)| spares(CodeLevels::from_iter([level]), tier).is_some());
                if let Some(&percent) = sparing.map(|(_, percent)| percent).min() {
                    points[percent].spared += request.times_at(tier).first().unwrap_or_default();
                }
                as_written.spared += Seconds::of(&request, rule, tier).spared;
            }
        }
        for percent in 1..=PERCENT {
            points[percent].bytes += points[percent - 1].bytes;
            points[percent].spared += points[percent - 1].spared;
        }
        Ok(Self { rule: rule.rule.name().into(), points, as_written })
    }
}
