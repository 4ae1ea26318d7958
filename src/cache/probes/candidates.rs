//! The offsets within each struct, as multiples of a field's size.

use super::evidence::{Candidates, Evidence, steps};
use crate::cache::raw::WORD;

pub(super) fn in_header<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    steps(STEP, e.header.size())
}

pub(super) fn in_record<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.records().iter().copied(), STEP)
}

pub(super) fn in_class_record(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.records_of(e.layout.vtables.klass_training_data), WORD)
}

pub(super) fn in_compile<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.compiles().iter().map(|compile| compile.object), STEP)
}

pub(super) fn in_size_entry<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    steps(STEP, usize::from(e.layout.size_entry.size).min(128))
}

pub(super) fn in_method<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    steps(STEP, e.objects.stream.method_size)
}

pub(super) fn in_const_method<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    steps(STEP, e.objects.stream.const_method_size)
}

pub(super) fn in_pool(e: &Evidence<'_, '_>) -> Candidates {
    steps(WORD, e.objects.stream.constant_pool_size)
}

pub(super) fn in_pool_cache(e: &Evidence<'_, '_>) -> Candidates {
    steps(WORD, e.objects.stream.pool_cache_size)
}

pub(super) fn in_class<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.classes().iter().copied(), STEP)
}

pub(super) fn in_counters<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.counted().map(|(_, counters)| counters), STEP)
}

pub(super) fn in_profile<const STEP: usize>(e: &Evidence<'_, '_>) -> Candidates {
    e.offsets_in(e.with_branches().map(|(_, profile)| profile), STEP)
}

pub(super) fn before_records(e: &Evidence<'_, '_>) -> Candidates {
    steps(4, in_profile::<1>(e).len().min(e.layout.method_data.data.into()))
}
