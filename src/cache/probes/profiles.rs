//! The invariants of MethodData, other than those of its counters.

use super::evidence::{Evidence, Trained, Walk, for_some, steps};
use super::outcome::{Outcome, all, at_least, evidence_if};
use super::walk::{MAX_ROWS, best_rows, rows_that_walk, walks};
use crate::cache::layout::Field;
use crate::cache::raw::{Object, WORD};
use crate::cache::training::trap_name;

/// With JVMCI, four words of escape analysis lie between the histogram and the counters.
const AFTER_DOUBLE_HISTOGRAM: usize = 4 * WORD;

pub(super) fn leads_back_to_method(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.profiled(), |(it, profile)| Ok(profile.pointer(at)? == it.declaration.address()))
}

/// From there, records end at some stated size and suit the method's instructions.
pub(super) fn is_start_of_records(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let is_tag = |byte| e.layout.profiles.tags.values().any(|&tag| tag == byte);
    let can_be_walked = |size| rows_that_walk(e, at, size).is_some().into();
    at_least(50, e.with_branches(), |(_, profile)| Ok(is_tag(profile.bytes(at.into(), 1)?[0])))
        .and(|| for_some(e.layout.method_data.data_size, steps(4, at.into()), can_be_walked))
}

pub(super) fn is_size_of_records(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    evidence_if(e.with_branches().next().is_some())
        .and(|| rows_that_walk(e, e.layout.method_data.data, at).is_some())
}

/// The header has the number of rows that the records have, then another width, and then switches.
pub(super) fn is_receiver_rows(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let [rows, width, switches] =
        [0, 1, 2].map(|word| e.header.number(at.plus(word * WORD), WORD).unwrap_or(0));
    if rows > MAX_ROWS as u64
        || !(1..=64).contains(&width)
        || switches <= 64
        || switches & 0xfefe != 0
    {
        return Outcome::Contradicted;
    }
    let shown = best_rows(e, e.layout.method_data.data, e.layout.method_data.data_size);
    evidence_if(shown.is_some()).and(|| shown == Some(rows as usize))
}

/// The histogram counts the reason of each trap that a record has, and is empty in most other profiles.
/// That checks the order of the reasons too.
pub(super) fn is_trap_histogram(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let (size, reasons) =
        (usize::from(e.layout.profiles.trap_hist_size), &e.layout.profiles.trap_reasons);
    let histogram = |walk: &Walk<'_>| walk.profile.bytes(at.into(), size).map(<[u8]>::to_vec);
    let index_of = |&(stored, is_branch): &(usize, bool)| {
        let name = trap_name(reasons.get(stored)?, is_branch);
        reasons.iter().position(|reason| reason == name)
    };
    let traps = walks(e)
        .iter()
        .flat_map(|walk| walk.traps.iter().filter_map(index_of).map(move |reason| (walk, reason)));
    let is_counted = |(walk, reason)| {
        Ok(histogram(walk)?.iter().skip(reason).step_by(reasons.len()).any(|&count| count > 0))
    };
    let without_traps = walks(e).iter().filter(|walk| walk.traps.is_empty());
    let end = usize::from(at) + size + AFTER_DOUBLE_HISTOGRAM;
    Outcome::from(
        size <= reasons.len().max(1) || end <= e.layout.method_data.invocation_counter.into(),
    )
    .and(|| at_least(90, traps, is_counted))
    .and(|| at_least(80, without_traps, |it| Ok(histogram(it)?.iter().all(|&count| count == 0))))
}

/// The count of repeated recompiles beside it looks the same, but fewer methods have one.
pub(super) fn is_decompiles(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let rivals = steps(4, usize::from(e.layout.method_data.trap_hist).min(256)).map(Field);
    let mut commoner =
        rivals.filter(|&other| decompiled(e, other).count() > decompiled(e, at).count());
    looks_like_decompiles(e, at)
        .and(|| !commoner.any(|other| looks_like_decompiles(e, other).holds()))
}

/// A number before the histogram, mostly too small for an offset of a cell.
/// Few methods have one: those in C2 code, and many that trapped.
fn looks_like_decompiles(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let (histogram, mask) = (e.layout.method_data.trap_hist, e.layout.method_record.level_mask);
    let trapped = walks(e).iter().filter(|walk| !walk.traps.is_empty());
    Outcome::from(!histogram.is_open() && at.0 < histogram.0)
        .and(|| at_least(20, trapped, |walk| Ok(walk.profile.u32(at)? > 0)))
        .and(|| 2 * decompiled(e, at).count() < e.profiled().count())
        .and(|| {
            at_least(75, decompiled(e, at), |(it, profile)| {
                Ok(it.record.u32(mask)? & 1 << 4 != 0 && profile.u32(at)? < 8)
            })
        })
}

fn decompiled<'e, 'a>(
    e: &Evidence<'e, 'a>,
    at: Field,
) -> impl Iterator<Item = (&'e Trained<'a>, Object<'a>)> {
    e.profiled().filter(move |(_, profile)| !profile.u32(at).is_ok_and(|count| count == 0))
}
