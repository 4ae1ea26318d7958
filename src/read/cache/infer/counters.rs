//! The counters, which can hold any value: they are told by agreeing with the code and with each other.

use std::collections::BTreeSet;

use super::evidence::{Evidence, Trained};
use super::probe::*;
use super::profiles::{in_profile, profiled};
use super::records::{has_profiles, needs_counters, record_numbers};
use crate::read::cache::error::Result;
use crate::read::cache::layout::Field;
use crate::read::cache::memory::{Object, WORD};
use crate::read::cache::method::count;

/// Under this, two counts agree by chance too easily.
const TELLING_COUNT: u32 = 32;

pub(super) const PROBES: &[Probe] = &[
    // It agrees with the first counter in the profile.
    probe!(
        "MethodData.invocation_counter",
        method_data.invocation_counter,
        COUNTS,
        before_records,
        |e, at| {
            let entered = e
                .walks()
                .iter()
                .filter_map(|walk| Some((walk, walk.entries.filter(|&it| it >= TELLING_COUNT)?)));
            at_least(50, entered, |(walk, entries)| {
                Ok(agree(count(walk.profile.u32(at)?), entries.into()))
            })
        }
    )
    .needed_if(has_profiles),
    // It agrees with the backward branches in the profile, and is 0 without any.
    probe!(
        "MethodData.backedge_counter",
        method_data.backedge_counter,
        COUNTS,
        before_records,
        |e, at| {
            let looped = e.walks().iter().filter(|walk| walk.jumps_back >= TELLING_COUNT.into());
            all(
                profiled(e).filter(|(it, _)| !it.can_loop),
                |(_, profile)| Ok(profile.u32(at)? == 0),
            ) && at_least(50, looped, |walk| {
                Ok(agree(count(walk.profile.u32(at)?), walk.jumps_back))
            })
        }
    )
    .needed_if(has_profiles),
    probe!("MethodCounters.method", counters.method, COUNTS, |e| in_counters(e, WORD), |e, at| {
        all(counted(e), |(it, counters)| Ok(counters.pointer(at)? == it.declaration.address()))
    })
    .needed_if(needs_counters),
    // It varies, and needs no loop to be more than 0.
    probe!(
        "MethodCounters.invocation_counter",
        counters.invocation_counter,
        COUNTS,
        |e| in_counters(e, 4),
        |e, at| {
            let values: BTreeSet<_> =
                counted(e).flat_map(|(_, counters)| counters.u32(at)).collect();
            values.len() > 4
                && looks_like_counter(e, at)
                && any(counted(e), |(method, it)| Ok(!method.can_loop && it.u32(at)? > 0))
        }
    )
    .needed_if(needs_counters),
    // A method without a backward branch has none, and several of the others do.
    probe!(
        "MethodCounters.backedge_counter",
        counters.backedge_counter,
        COUNTS,
        |e| in_counters(e, 4),
        |e, at| {
            let (looping, straight): (Vec<_>, Vec<_>) =
                counted(e).partition(|(method, _)| method.can_loop);
            let looped = looping.iter().filter(|(_, it)| it.u32(at).is_ok_and(|loops| loops > 0));
            looped.count() > 1
                && looks_like_counter(e, at)
                && all(straight, |(_, it)| Ok(it.u32(at)? == 0))
        }
    )
    .needed_if(needs_counters),
    // A record's own totals, which JDK 25 lacks, are the sum of the other two as training ended.
    Probe::new(
        "MethodTrainingData.invocation_count",
        Need::Nothing,
        |body| body.method_record.invocation_count.unwrap_or(Field::OPEN),
        |body, at| body.method_record.invocation_count = (!at.is_open()).then_some(at),
        record_numbers,
        |e, at| {
            is_total(
                e,
                at,
                e.layout.counters.invocation_counter,
                e.layout.method_data.invocation_counter,
            )
        },
    ),
    Probe::new(
        "MethodTrainingData.backedge_count",
        Need::Nothing,
        |body| body.method_record.backedge_count.unwrap_or(Field::OPEN),
        |body, at| body.method_record.backedge_count = (!at.is_open()).then_some(at),
        record_numbers,
        |e, at| {
            is_total(
                e,
                at,
                e.layout.counters.backedge_counter,
                e.layout.method_data.backedge_counter,
            )
        },
    ),
];

/// The low bit is set only after an overflow, which is rare and leaves a large count.
fn looks_like_counter(e: &Evidence<'_, '_>, at: Field) -> bool {
    const LARGE: u32 = 1 << 28;
    all(counted(e), |(_, it)| {
        Ok((it.u32(at)? % 2 == 0 || it.u32(at)? >= LARGE) && e.is_number(it, at)?)
    }) && at_least(95, counted(e), |(_, it)| Ok(it.u32(at)? < LARGE))
}

/// Within a tenth.
fn agree(counter: u32, expected: u64) -> bool {
    10 * u64::from(counter).abs_diff(expected) <= expected
}

/// The counters keep rising while the JVM writes the file, so a total is at most their sum, and often near it.
fn is_total(e: &Evidence<'_, '_>, total: Field, in_counters: Field, in_profile: Field) -> bool {
    let sum = |method: &Trained<'_, '_>| -> Result<u32> {
        let part =
            |object: Option<Object<'_>>, at| object.map_or(Ok(0), |it| it.u32(at).map(count));
        Ok(part(method.counters, in_counters)?.saturating_add(part(method.profile, in_profile)?))
    };
    let telling = e.trained().iter().filter(|it| sum(it).is_ok_and(|sum| sum >= TELLING_COUNT));
    at_least(95, e.trained(), |it| Ok(it.record.u32(total)? <= sum(it)?))
        && at_least(
            25,
            telling,
            |it| Ok(it.record.u32(total)? >= (sum(it)? / 4).max(TELLING_COUNT)),
        )
}

fn counted<'t, 'e, 'a>(
    e: &'t Evidence<'e, 'a>,
) -> impl Iterator<Item = (&'t Trained<'e, 'a>, Object<'a>)> {
    e.trained().iter().filter_map(|method| Some((method, method.counters?)))
}

fn in_counters(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    e.offsets_in(counted(e).map(|(_, counters)| counters), step)
}

fn before_records(e: &Evidence<'_, '_>) -> Candidates {
    steps(4, (in_profile(e, 1).len()).min(e.layout.method_data.data.into()))
}
