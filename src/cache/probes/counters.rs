//! The invariants of counters. Those can hold any value, so they are told by agreeing with the code
//! and with each other.

use std::collections::BTreeSet;

use super::evidence::{Evidence, Trained, Walk};
use super::outcome::{Outcome, all, any, at_least, evidence_if};
use super::walk::walks;
use crate::cache::error::Decoded;
use crate::cache::layout::Field;
use crate::cache::raw::Object;
use crate::cache::training::counter_value;

/// Under this, two counts agree by chance too easily.
const TELLING_COUNT: u32 = 32;
const ENOUGH_METHODS: usize = 8;

/// The count agrees with the first counter in the profile.
pub(super) fn is_profiled_invocations(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let entered = || walks(e).iter().filter(|it| it.entries >= Some(TELLING_COUNT));
    let agrees = |it: &Walk<'_>| Ok(agree(it.profile.u32(at)?, it.entries.unwrap_or(0).into()));
    let not_inlined = || entered().filter(|it| !it.is_small);
    if not_inlined().count() >= ENOUGH_METHODS {
        at_least(50, not_inlined(), agrees)
    } else {
        at_least(50, entered(), agrees)
    }
}

/// The count agrees with the backward branches in the profile, and is 0 without any.
pub(super) fn is_profiled_loops(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let looped = walks(e).iter().filter(|walk| walk.jumps_back >= TELLING_COUNT.into());
    is_zero_without_loops(e.profiled(), at)
        .and(|| at_least(50, looped, |it| Ok(agree(it.profile.u32(at)?, it.jumps_back))))
}

pub(super) fn leads_back_to_method(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.counted(), |(it, counters)| Ok(counters.pointer(at)? == it.declaration.address()))
}

/// The count varies, and needs no loop to be more than 0.
pub(super) fn is_invocations(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let values = || e.counted().flat_map(|(_, it)| it.u32(at)).collect::<BTreeSet<_>>();
    looks_like_counter(e, at)
        .and(|| evidence_if(values().len() > 4))
        .and(|| any(e.counted(), |(method, it)| Ok(!method.shape.can_loop && it.u32(at)? > 0)))
}

/// The count is 0 without a backward branch, and more in several methods that have one.
pub(super) fn is_loops(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let looped =
        e.counted().filter(|(method, it)| method.shape.can_loop && it.u32(at).is_ok_and(|n| n > 0));
    is_zero_without_loops(e.counted(), at)
        .and(|| looks_like_counter(e, at))
        .and(|| evidence_if(looped.count() > 1))
}

fn is_zero_without_loops<'e, 'a: 'e>(
    counters: impl Iterator<Item = (&'e Trained<'a>, Object<'a>)>,
    at: Field,
) -> Outcome {
    all(counters.filter(|(method, _)| !method.shape.can_loop), |(_, it)| Ok(it.u32(at)? == 0))
}

/// The low bit is set only after an overflow, which is rare and leaves a large count.
/// Zeros say nothing: a field that holds a float is 0 in most methods.
fn looks_like_counter(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    const LARGE: u32 = 1 << 28;
    all(e.counted(), |(_, it)| Ok(it.u32(at)? % 2 == 0 || it.u32(at)? >= LARGE))
        .and(|| {
            at_least(95, e.counted().flat_map(|(_, it)| it.u32(at)).filter(|&it| it > 0), |it| {
                Ok(it < LARGE)
            })
        })
        .and(|| e.is_number(e.counted().map(|(_, it)| it), at))
}

/// Whether a counter's value is within a tenth of what is expected.
fn agree(counter: u32, expected: u64) -> bool {
    10 * u64::from(counter_value(counter)).abs_diff(expected) <= expected
}

/// From JDK 26 a record has the sum of the other two counters as training ended. Those keep rising
/// while the JVM writes the file, so the total is at most their sum, and often near it.
pub(super) fn is_total_of_invocations(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let (counters, profile) = (&e.layout.counters, &e.layout.method_data);
    let sum = |it| sum_of(it, counters.invocation_counter, profile.invocation_counter);
    let telling = e.trained().iter().filter(|it| sum(it).is_ok_and(|sum| sum >= TELLING_COUNT));
    at_least(95, e.trained(), |it| Ok(it.record.u32(at)? <= sum(it)?)).and(|| {
        at_least(25, telling, |it| Ok(it.record.u32(at)? >= (sum(it)? / 4).max(TELLING_COUNT)))
    })
}

/// This field follows the total of invocations. A program may have too few loops to show more than that.
pub(super) fn is_total_of_loops(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let (counters, profile) = (&e.layout.counters, &e.layout.method_data);
    let sum = |it| sum_of(it, counters.backedge_counter, profile.backedge_counter);
    Outcome::from(e.layout.method_record.invocation_count.is_some_and(|it| at == it.plus(4)))
        .and(|| at_least(95, e.trained(), |it| Ok(it.record.u32(at)? <= sum(it)?)))
}

fn sum_of(method: &Trained<'_>, in_counters: Field, in_profile: Field) -> Decoded<u32> {
    let part =
        |object: Option<Object<'_>>, at| object.map_or(Ok(0), |it| it.u32(at).map(counter_value));
    Ok(part(method.counters, in_counters)?.saturating_add(part(method.profile, in_profile)?))
}
