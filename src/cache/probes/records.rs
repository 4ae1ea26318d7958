//! The invariants of the three kinds of training record.

use std::collections::BTreeSet;
use std::ops::Range;

use super::candidates::{in_class_record, in_record};
use super::evidence::{Compile, Evidence, for_some, steps};
use super::outcome::{Outcome, all, any, at_least};
use crate::cache::error::Decoded;
use crate::cache::layout::Field;
use crate::cache::raw::{Address, Object, WORD};

pub(super) const ENTRY_SIZES: Range<u16> = 16..129;

/// Two words lead to the method and are never null. They are equal, so the first is taken as the key.
pub(super) fn is_method_key(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    leads_to_method(e, at)
        .and(|| !steps(WORD, at.into()).any(|it| leads_to_method(e, Field(it)).holds()))
}

pub(super) fn is_method_holder(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let is_later_holder = |it| it > at.0 && leads_to_method(e, Field(it)).holds();
    leads_to_method(e, at).and(|| !in_record::<WORD>(e).any(is_later_holder))
}

fn leads_to_method(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.records(), |it| e.objects.method(it.pointer(at)?).map(|_| true))
}

/// A class's record has two such words too.
pub(super) fn is_class_key(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    leads_to_class(e, at)
        .and(|| !steps(WORD, at.into()).any(|it| leads_to_class(e, Field(it)).holds()))
}

pub(super) fn is_class_holder(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let is_later_holder = |it| it > at.0 && leads_to_class(e, Field(it)).holds();
    leads_to_class(e, at).and(|| !in_class_record(e).any(is_later_holder))
}

fn leads_to_class(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let records = e.records_of(e.layout.vtables.klass_training_data);
    all(records, |it| e.objects.instance_class(it.pointer(at)?).map(|_| true))
}

/// Four words in a row are null or compiles, which have a field that equals the slot's number.
pub(super) fn are_slots(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let level = e.layout.compile_record.level;
    e.compiles_in(at)
        .map(|it| for_some(level, steps(2, 128), |level| is_level(e, &it, level)))
        .into()
}

pub(super) fn is_level<'a>(e: &Evidence<'_, 'a>, compiles: &[Compile<'a>], at: Field) -> Outcome {
    all(compiles, |it| Ok(it.object.u16(at)? == it.level))
        .and(|| e.is_number(compiles.iter().map(|it| it.object), at))
}

pub(super) fn leads_back_to_record(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.compiles(), |it| Ok(it.object.pointer(at)? == it.record.address))
}

/// Positive, small and nearly unique. Sizes of code are too, but they are even.
///
/// Each run of an iterative training counts from 1, so ids can repeat as sizes do. They are then taken only in
/// their usual place, after the level.
pub(super) fn is_compile_id(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let compiles = || e.compiles().iter().map(|it| it.object);
    let ids = || compiles().flat_map(|it| it.u32(at));
    let percent_unique = if at == e.layout.compile_record.level.plus(4) { 25 } else { 90 };
    all(compiles(), |it| Ok((1..1 << 24).contains(&it.u32(at)?)))
        .and(|| e.is_number(compiles(), at))
        .and(|| 100 * ids().collect::<BTreeSet<_>>().len() >= percent_unique * e.compiles().len())
        .and(|| any(ids(), |id| Ok(id % 2 == 1)))
}

/// With iterative training a record has its slots, its top level and its mask a second time, for the present run.
/// Those slots are cleared when training ends, but the two numbers are not. Only the first ones count.
fn is_of_present_run(e: &Evidence<'_, '_>, at: Field) -> bool {
    const SLOT_BYTES: usize = 4 * WORD;
    let first_end = usize::from(e.layout.method_record.last_toplevel_compiles) + SLOT_BYTES;
    let second =
        (usize::from(at) / WORD * WORD).checked_sub(SLOT_BYTES).filter(|&it| it > first_end);
    second.is_some_and(|start| {
        e.records()
            .iter()
            .all(|it| it.bytes(start, SLOT_BYTES).is_ok_and(|it| it == [0; SLOT_BYTES]))
    })
}

/// The top level equals the highest full slot.
pub(super) fn is_top_level(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let slots = e.layout.method_record.last_toplevel_compiles;
    all(e.records(), |it| {
        let top = (1..=4).rfind(|level| it.pointer(slots.plus((level - 1) * WORD)).is_ok());
        Ok(it.u32(at)? as usize == top.unwrap_or(0))
    })
    .and(|| !is_of_present_run(e, at))
}

/// The mask has only the bits of tiers, and those of the full slots unless a race lost one.
pub(super) fn is_level_mask(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.records(), |it| Ok(it.u32(at)? & !0b11110 == 0))
        .and(|| at_least(98, e.compiles(), |it| Ok(it.record.u32(at)? & 1 << it.level != 0)))
        .and(|| e.is_number(e.records().iter().copied(), at))
        .and(|| !is_of_present_run(e, at))
}

pub(super) fn leads_to_profile(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(targets(e, at), |it| e.objects.method_data(it?).map(|_| true))
}

pub(super) fn leads_to_counters(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(targets(e, at), |it| e.objects.method_counters(it?).map(|_| true))
}

/// Where a word of the records leads, in those in which it is not null.
fn targets(e: &Evidence<'_, '_>, at: Field) -> impl Iterator<Item = Decoded<Address>> {
    e.records().iter().filter_map(move |record| record.nullable(at).transpose())
}

/// An array whose elements are all records of classes. C1's compiles have one too.
pub(super) fn leads_to_dependencies(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let classes = |it: &Compile<'_>| e.objects.array(it.object, at, WORD, "array of dependencies");
    let is_record = |word| e.objects.class_record(Address(u64::from_le_bytes(word))).is_ok();
    all(e.compiles(), |it| {
        e.objects.budget.decode(classes(it)?.len())?;
        Ok(classes(it)?.as_chunks().0.iter().copied().all(is_record))
    })
    .and(|| any(e.compiles(), |it| Ok(!classes(it)?.is_empty())))
}

/// An array whose entries lead to records of methods, at some size and place.
pub(super) fn leads_to_inline_sizes(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    for_some(e.layout.size_entry.size, ENTRY_SIZES.step_by(WORD), |size| has_callees(e, at, size))
}

pub(super) fn is_entry_size(e: &Evidence<'_, '_>, size: Field) -> Outcome {
    has_callees(e, e.layout.compile_record.inline_sizes, size)
}

pub(super) fn leads_to_callee(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    has_callees_at(e, e.layout.compile_record.inline_sizes, e.layout.size_entry.size, at)
}

/// Small, and other than 0 only for a callee that C2 compiled.
pub(super) fn is_inline_size(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    let (shape, slots) = (&e.layout.size_entry, e.layout.method_record.last_toplevel_compiles);
    let entries =
        size_entries(e, e.layout.compile_record.inline_sizes, shape.size).unwrap_or_default();
    let with_code = entries.iter().filter(|entry| entry.u32(at).is_ok_and(|size| size > 0));
    let callee_has_c2_compile = |entry: &Object<'_>| {
        let callee = e.objects.method_record(entry.pointer(shape.callee)?)?;
        Ok(callee.nullable(slots.plus(3 * WORD))?.is_some())
    };
    all(&entries, |it| Ok(it.u32(at)? < 1 << 24))
        .and(|| e.is_number(entries.iter().copied(), at))
        .and(|| at_least(75, with_code, callee_has_c2_compile))
}

fn size_entries<'a>(e: &Evidence<'_, 'a>, array: Field, size: Field) -> Decoded<Vec<Object<'a>>> {
    e.objects.budget.refill();
    let mut entries = Vec::new();
    for compile in e.c2_compiles() {
        entries.extend(e.objects.entries(compile, array, size, "array of inline sizes")?);
    }
    Ok(entries)
}

fn has_callees(e: &Evidence<'_, '_>, array: Field, size: Field) -> Outcome {
    let places = steps(WORD, usize::from(size).min(128));
    for_some(e.layout.size_entry.callee, places, |at| has_callees_at(e, array, size, at))
}

/// A callee is null only in a compile that was still running when training ended.
fn has_callees_at(e: &Evidence<'_, '_>, array: Field, size: Field, at: Field) -> Outcome {
    let is_null_or_record = |entry: Object<'_>| {
        entry.nullable(at).is_ok_and(|it| it.is_none_or(|it| e.objects.method_record(it).is_ok()))
    };
    e.objects.budget.refill();
    all(e.c2_compiles(), |it| {
        Ok(e.objects.entries(it, array, size, "array of inline sizes")?.all(is_null_or_record))
    })
    .and(|| {
        size_entries(e, array, size)
            .map(|all| at_least(75, all, |it| Ok(it.nullable(at)?.is_some())))
    })
}
