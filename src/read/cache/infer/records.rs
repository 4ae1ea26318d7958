//! The fields of the three kinds of training record.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::probe::*;
use crate::read::cache::error::Result;
use crate::read::cache::layout::Field;
use crate::read::cache::memory::{Address, Object, WORD};

pub(super) const PROBES: &[Probe] = &[
    // Two words lead to the method, and are never null. They are alike, so either would do.
    probe!("MethodTrainingData.key", method_record.key, Need::Nothing, record_words, |e, at| {
        leads_to_method(e, at) && !steps(WORD, at.into()).any(|it| leads_to_method(e, Field(it)))
    }),
    probe!(
        "MethodTrainingData.holder",
        method_record.holder,
        Need::Essential,
        record_words,
        |e, at| {
            leads_to_method(e, at)
                && !record_words(e).any(|it| it > at.0 && leads_to_method(e, Field(it)))
        }
    ),
    // Four words in a row are null or compiles, which have a field that equals the slot's number.
    probe!(
        "MethodTrainingData.last_toplevel_compiles",
        method_record.last_toplevel_compiles,
        Need::Essential,
        record_words,
        |e, at| {
            let Ok(compiles) = e.compiles_in(at) else { return false };
            for_some(e.layout.compile_record.level, steps(2, 128), |level| {
                all(&compiles, |it| {
                    Ok(it.object.u16(level)? == it.level && e.is_number(it.object, level)?)
                })
            })
        }
    ),
    probe!(
        "CompileTrainingData.level",
        compile_record.level,
        Need::Essential,
        |e| compile_offsets(e, 2),
        |e, at| {
            all(
                e.compiles(),
                |it| Ok(it.object.u16(at)? == it.level && e.is_number(it.object, at)?),
            )
        }
    ),
    probe!(
        "CompileTrainingData.method",
        compile_record.method,
        Need::Essential,
        |e| compile_offsets(e, WORD),
        |e, at| { all(e.compiles(), |it| Ok(it.object.pointer(at)? == it.record.address)) }
    ),
    // Positive, small and nearly unique. Sizes of code are too, but they are even.
    probe!(
        "CompileTrainingData.compile_id",
        compile_record.compile_id,
        Need::Essential,
        |e| compile_offsets(e, 4),
        |e, at| {
            let ids = || e.compiles().iter().flat_map(|it| it.object.u32(at));
            all(e.compiles(), |it| {
                Ok((1..1 << 24).contains(&it.object.u32(at)?) && e.is_number(it.object, at)?)
            }) && 10 * ids().collect::<BTreeSet<_>>().len() >= 9 * e.compiles().len()
                && ids().any(|id| id % 2 == 1)
        }
    ),
    // It equals the highest full slot.
    probe!(
        "MethodTrainingData.highest_top_level",
        method_record.highest_top_level,
        Need::Nothing,
        record_numbers,
        |e, at| {
            all(e.records(), |&it| {
                Ok(it.u32(at)? == full_slots(e, it)?.checked_ilog2().unwrap_or(0))
            })
        }
    ),
    // It has only the bits of tiers, and those of the full slots unless a race lost one.
    probe!(
        "MethodTrainingData.level_mask",
        method_record.level_mask,
        Need::Essential,
        record_numbers,
        |e, at| {
            all(e.records(), |it| Ok(it.u32(at)? & !0b11110 == 0))
                && at_least(98, e.compiles(), |it| Ok(it.record.u32(at)? & 1 << it.level != 0))
        }
    ),
    probe!(
        "MethodTrainingData.final_profile",
        method_record.final_profile,
        COUNTS,
        record_words,
        |e, at| { is_null_or(e, at, |address| e.objects.method_data(address)) }
    )
    .needed_if(has_profiles),
    probe!(
        "MethodTrainingData.final_counters",
        method_record.final_counters,
        COUNTS,
        record_words,
        |e, at| { is_null_or(e, at, |address| e.objects.method_counters(address)) }
    )
    .needed_if(needs_counters),
];

/// What a C2 compile depends on, and the sizes that it saw.
pub(super) const LISTS: &[Probe] = &[
    // As for a method's record.
    probe!(
        "KlassTrainingData.key",
        class_record.key,
        Need::Nothing,
        class_record_words,
        |e, at| {
            leads_to_class(e, at) && !steps(WORD, at.into()).any(|it| leads_to_class(e, Field(it)))
        }
    ),
    probe!(
        "KlassTrainingData.holder",
        class_record.holder,
        DEPENDENCIES,
        class_record_words,
        |e, at| {
            leads_to_class(e, at)
                && !class_record_words(e).any(|it| it > at.0 && leads_to_class(e, Field(it)))
        }
    ),
    // An array whose elements are all records of classes.
    probe!(
        "CompileTrainingData.init_deps",
        compile_record.init_deps,
        DEPENDENCIES,
        |e| compile_offsets(e, WORD),
        |e, at| {
            let classes = |compile| e.objects.pointers(compile, at, "array of dependencies");
            all(e.c2_compiles(), |it| {
                Ok(classes(it)?
                    .all(|class| class.and_then(|it| e.objects.class_record(it)).is_ok()))
            }) && any(e.c2_compiles(), |it| Ok(classes(it)?.next().is_some()))
        }
    )
    .needed_if(has_c2_compiles),
    // An array whose entries lead to records of methods, at some size and place.
    probe!(
        "CompileTrainingData.inline_sizes",
        compile_record.inline_sizes,
        INLINE_SIZES,
        |e| compile_offsets(e, WORD),
        |e, at| {
            for_some(e.layout.size_entry.size, entry_sizes(e), |size| has_callees(e, at, size))
        }
    )
    .needed_if(has_c2_compiles),
    probe!("InlineSize.size", size_entry.size, INLINE_SIZES, entry_sizes, |e, size| {
        has_callees(e, e.layout.compile_record.inline_sizes, size)
    })
    .needed_if(has_c2_compiles),
    probe!(
        "InlineSize.callee",
        size_entry.callee,
        INLINE_SIZES,
        |e| entry_offsets(e, WORD),
        |e, at| {
            has_callees_at(e, e.layout.compile_record.inline_sizes, e.layout.size_entry.size, at)
        }
    )
    .needed_if(has_c2_compiles),
    // Small, and other than 0 only for a callee that C2 compiled.
    probe!("InlineSize.value", size_entry.value, INLINE_SIZES, |e| entry_offsets(e, 4), |e, at| {
        let shape = &e.layout.size_entry;
        let Ok(entries) = size_entries(e, e.layout.compile_record.inline_sizes, shape.size) else {
            return false;
        };
        let with_code = entries.iter().filter(|entry| entry.u32(at).is_ok_and(|size| size > 0));
        all(&entries, |&it| Ok(it.u32(at)? < 1 << 24 && e.is_number(it, at)?))
            && at_least(75, with_code, |it| {
                e.has_c2_compile(e.objects.method_record(it.pointer(shape.callee)?)?)
            })
    })
    .needed_if(has_c2_compiles),
];

pub(super) fn has_profiles(e: &Evidence<'_, '_>) -> bool {
    e.objects.holds_any(e.layout.vtables.method_data)
}

/// From JDK 26 a record has totals of its own.
pub(super) fn needs_counters(e: &Evidence<'_, '_>) -> bool {
    let record = &e.layout.method_record;
    record.invocation_count.zip(record.backedge_count).is_none()
        && e.objects.holds_any(e.layout.vtables.method_counters)
}

fn has_c2_compiles(e: &Evidence<'_, '_>) -> bool {
    e.c2_compiles().next().is_some()
}

fn record_words(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.records().iter().copied(), WORD)
}

pub(super) fn record_numbers(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.records().iter().copied(), 4)
}

fn class_record_words(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.class_records(), WORD)
}

fn compile_offsets(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    e.offsets_in(e.compiles().iter().map(|compile| compile.object), step)
}

fn entry_sizes(_: &Evidence<'_, '_>) -> Candidates {
    (16..129).step_by(WORD)
}

fn entry_offsets(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    steps(step, usize::from(e.layout.size_entry.size).min(128))
}

fn leads_to_method(e: &Evidence<'_, '_>, at: Field) -> bool {
    all(e.records(), |it| e.objects.method(it.pointer(at)?).map(|_| true))
}

fn leads_to_class(e: &Evidence<'_, '_>, at: Field) -> bool {
    all(e.class_records(), |it| e.objects.instance_class(it.pointer(at)?).map(|_| true))
}

/// As a level mask.
fn full_slots(e: &Evidence<'_, '_>, record: Object<'_>) -> Result<u32> {
    let slots = e.layout.method_record.last_toplevel_compiles;
    (0..4)
        .map(
            |slot| Ok(u32::from(record.nullable(slots.plus(slot * WORD))?.is_some()) << (slot + 1)),
        )
        .sum()
}

/// A word that is always null would pass, unless it is asked to lead somewhere at least once.
fn is_null_or<'a>(
    e: &Evidence<'_, 'a>,
    at: Field,
    follow: impl Fn(Address) -> Result<Object<'a>>,
) -> bool {
    all(e.records(), |it| it.nullable(at)?.map(&follow).transpose().map(|_| true))
        && any(e.records(), |it| Ok(it.nullable(at)?.is_some()))
}

fn size_entries<'a>(e: &Evidence<'_, 'a>, array: Field, size: Field) -> Result<Vec<Object<'a>>> {
    e.objects.budget.refill();
    let mut entries = Vec::new();
    for compile in e.c2_compiles() {
        entries.extend(e.objects.entries(compile, array, size, "array of inline sizes")?);
    }
    Ok(entries)
}

fn has_callees(e: &Evidence<'_, '_>, array: Field, size: Field) -> bool {
    for_some(e.layout.size_entry.callee, steps(WORD, usize::from(size).min(128)), |at| {
        has_callees_at(e, array, size, at)
    })
}

/// A callee is null only in a compile that was still running when training ended.
fn has_callees_at(e: &Evidence<'_, '_>, array: Field, size: Field, at: Field) -> bool {
    let is_null_or_record = |entry: Object<'_>| {
        entry.nullable(at).is_ok_and(|it| it.is_none_or(|it| e.objects.method_record(it).is_ok()))
    };
    e.objects.budget.refill();
    all(e.c2_compiles(), |it| {
        Ok(e.objects.entries(it, array, size, "array of inline sizes")?.all(is_null_or_record))
    }) && at_least(75, size_entries(e, array, size).unwrap_or_default(), |it| {
        Ok(it.nullable(at)?.is_some())
    })
}
