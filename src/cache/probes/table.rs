//! Every probe, in the order of inference: an invariant may read the fields above it.

use super::candidates::*;
use super::evidence::{Evidence, steps};
use super::probe::Need::{self, Essential, For, Nothing};
use super::probe::Probe;
use super::{calls, classes, counters, methods, profiles, records};
use crate::cache::layout::Field;
use crate::cache::raw::WORD;
use crate::training::{Fact, Part, Section};

const INLINING_FLAGS: Need = For(Part::Fact(Fact::InliningFlags), |_| true);
const COUNTERS: Need = For(Part::Fact(Fact::Counts), needs_counters);
const PROFILE_COUNTS: Need = For(Part::Fact(Fact::Counts), has_profiles);
const TRAP_COUNTS: Need = For(Part::Fact(Fact::TrapCounts), has_profiles);
const PROFILE_ROWS: Need = For(Part::Section(Section::Profiles), has_profiles);
const CALLS: Need = For(Part::Section(Section::Profiles), |_| true);
const LINES: Need = For(Part::Section(Section::Profiles), methods::has_line_tables);
const INLINE_SIZES: Need = For(Part::Section(Section::InlineSizes), has_c2_compiles);
const C2_DEPENDENCIES: Need = For(Part::Section(Section::Dependencies), has_c2_compiles);
const DEPENDENCIES: Need = For(Part::Section(Section::Dependencies), |_| true);
const CLASSES: Need = For(Part::Section(Section::Classes), |_| true);

fn has_profiles(e: &Evidence<'_, '_>) -> bool {
    e.objects.holds_any(e.layout.vtables.method_data)
}

/// From JDK 26 a record has totals of its own, and the counters are not read.
fn needs_counters(e: &Evidence<'_, '_>) -> bool {
    let record = &e.layout.method_record;
    record.invocation_count.zip(record.backedge_count).is_none()
        && e.objects.holds_any(e.layout.vtables.method_counters)
}

fn has_c2_compiles(e: &Evidence<'_, '_>) -> bool {
    e.c2_compiles().next().is_some()
}

/// The key, the place in `Body` (with `?` if it is optional), the need, the candidates and the invariant.
macro_rules! probe {
    ($key:literal, $table:ident.$field:ident, $($rest:expr),*) => {
        probe!(@ $key, |it| it.$table.$field, |it, at| it.$table.$field = at, $($rest),*)
    };
    ($key:literal, $table:ident.$field:ident?, $($rest:expr),*) => {
        probe!(@ $key, |it| it.$table.$field.unwrap_or(Field::OPEN), |it, at| it.$table.$field = (!at.is_open()).then_some(at), $($rest),*)
    };
    (@ $key:expr, $get:expr, $set:expr, $need:expr, $candidates:expr, $invariant:expr) => {
        Probe { key: $key, get: $get, set: $set, need: $need, candidates: $candidates, invariant: $invariant, is_carried_over: false }
    };
}

#[rustfmt::skip]
pub(crate) const CLASS_PATH: Probe = probe!("FileMapHeader.class_location_config", header.class_location_config, Nothing, in_header::<4>, classes::leads_to_paths);

/// What names a method, and finds its code.
#[rustfmt::skip]
pub(crate) const BEFORE_OPCODES: &[Probe] = &[
    probe!("MethodTrainingData.key", method_record.key, Nothing, in_record::<WORD>, records::is_method_key),
    probe!("MethodTrainingData.holder", method_record.holder, Essential, in_record::<WORD>, records::is_method_holder),
    probe!("MethodTrainingData.last_toplevel_compiles", method_record.last_toplevel_compiles, Essential, in_record::<WORD>, records::are_slots),
    probe!("CompileTrainingData.level", compile_record.level, Essential, in_compile::<2>, |e, at| records::is_level(e, e.compiles(), at)),
    probe!("CompileTrainingData.method", compile_record.method, Essential, in_compile::<WORD>, records::leads_back_to_record),
    probe!("CompileTrainingData.compile_id", compile_record.compile_id, Essential, in_compile::<4>, records::is_compile_id),
    probe!("MethodTrainingData.highest_top_level", method_record.highest_top_level, Nothing, in_record::<4>, records::is_top_level),
    probe!("MethodTrainingData.level_mask", method_record.level_mask, Essential, in_record::<4>, records::is_level_mask),
    probe!("MethodTrainingData.final_profile", method_record.final_profile, PROFILE_COUNTS, in_record::<WORD>, records::leads_to_profile),
    probe!("MethodTrainingData.final_counters", method_record.final_counters, COUNTERS, in_record::<WORD>, records::leads_to_counters),
    probe!("Method.const_method", method.const_method, Essential, in_method::<WORD>, methods::leads_to_const_method),
    probe!("ConstMethod.constants", const_method.constants, Essential, in_const_method::<WORD>, methods::leads_to_pool),
    probe!("ConstantPool.pool_holder", pool.pool_holder, Essential, in_pool, methods::leads_to_class),
    probe!("ConstantPool.tags", pool.tags, Essential, in_pool, methods::leads_to_tags),
    probe!("ConstMethod.signature_index", const_method.signature_index, Essential, in_const_method::<2>, methods::is_signature_index),
    probe!("ConstMethod.name_index", const_method.name_index, Essential, in_const_method::<2>, methods::is_name_index),
    probe!("InstanceKlass.name", class.name, Essential, in_class::<WORD>, classes::leads_to_name),
    probe!("InstanceKlass.methods", class.methods, Essential, in_class::<WORD>, classes::leads_to_methods),
    probe!("InstanceKlass.misc_flags", class.misc_flags, Essential, in_class::<2>, classes::has_loader_bits),
    probe!("bits.boot_loader", bits.boot_loader, Essential, |_| steps(1, 14), |e, bit| classes::tells_loaders(e, e.layout.class.misc_flags, bit)),
    probe!("bits.platform_loader", bits.platform_loader, Essential, |_| steps(1, 16), |e, bit| (bit == e.layout.bits.boot_loader.plus(1)).into()).carried_over(),
    probe!("bits.app_loader", bits.app_loader, Essential, |_| steps(1, 16), |e, bit| (bit == e.layout.bits.boot_loader.plus(2)).into()).carried_over(),
    probe!("InstanceKlass.access_flags", class.access_flags, CLASSES, in_class::<2>, classes::is_access_flags),
    probe!("InstanceKlass.super_klass", class.super_klass, CLASSES, in_class::<WORD>, classes::leads_to_superclass),
    probe!("InstanceKlass.local_interfaces", class.local_interfaces, CLASSES, in_class::<WORD>, classes::leads_to_own_interfaces),
    probe!("ConstMethod.code_size", const_method.code_size, Essential, in_const_method::<2>, methods::is_code_size),
    probe!("ConstMethod.const_method_size", const_method.const_method_size, Essential, in_const_method::<4>, methods::is_size_in_words),
    probe!("Method.access_flags", method.access_flags, Essential, in_method::<2>, methods::is_access_flags),
    probe!("Method.intrinsic_id", method.intrinsic_id, INLINING_FLAGS, in_method::<2>, methods::is_intrinsic_id),
    probe!("Method.flags", method.flags, INLINING_FLAGS, in_method::<4>, methods::has_inlining_bits),
    probe!("bits.force_inline", bits.force_inline, INLINING_FLAGS, |_| steps(1, 32), methods::is_force_inline_bit),
    probe!("bits.dont_inline", bits.dont_inline, INLINING_FLAGS, |_| steps(1, 32), methods::is_dont_inline_bit),
    probe!("ConstMethod.flags", const_method.flags, LINES, in_const_method::<4>, methods::has_line_table_bit),
    probe!("bits.has_line_numbers", bits.has_line_numbers, LINES, |_| steps(1, 32), methods::is_line_table_bit),
];

#[rustfmt::skip]
pub(crate) const AFTER_OPCODES: &[Probe] = &[
    probe!("KlassTrainingData.key", class_record.key, Nothing, in_class_record, records::is_class_key),
    probe!("KlassTrainingData.holder", class_record.holder, DEPENDENCIES, in_class_record, records::is_class_holder),
    probe!("CompileTrainingData.init_deps", compile_record.init_deps, C2_DEPENDENCIES, in_compile::<WORD>, records::leads_to_dependencies),
    probe!("CompileTrainingData.inline_sizes", compile_record.inline_sizes, INLINE_SIZES, in_compile::<WORD>, records::leads_to_inline_sizes),
    probe!("InlineSize.size", size_entry.size, INLINE_SIZES, |_| records::ENTRY_SIZES.step_by(WORD), records::is_entry_size),
    probe!("InlineSize.callee", size_entry.callee, INLINE_SIZES, in_size_entry::<WORD>, records::leads_to_callee),
    probe!("InlineSize.value", size_entry.value, INLINE_SIZES, in_size_entry::<4>, records::is_inline_size),
    probe!("MethodData.method", method_data.method, PROFILE_COUNTS, in_profile::<WORD>, profiles::leads_back_to_method),
    probe!("MethodData.data", method_data.data, PROFILE_COUNTS, in_profile::<WORD>, profiles::is_start_of_records),
    probe!("MethodData.data_size", method_data.data_size, PROFILE_COUNTS, in_profile::<4>, profiles::is_size_of_records),
    probe!("FileMapHeader.type_profile_width", header.type_profile_width, PROFILE_ROWS, in_header::<WORD>, profiles::is_receiver_rows),
    probe!("FileMapHeader.bci_profile_width", header.bci_profile_width, PROFILE_ROWS, in_header::<WORD>, |e, at| (at == e.layout.header.type_profile_width.plus(WORD)).into()).carried_over(),
    probe!("MethodData.invocation_counter", method_data.invocation_counter, PROFILE_COUNTS, before_records, counters::is_profiled_invocations),
    probe!("MethodData.backedge_counter", method_data.backedge_counter, PROFILE_COUNTS, before_records, counters::is_profiled_loops),
    probe!("MethodCounters.method", counters.method, COUNTERS, in_counters::<WORD>, counters::leads_back_to_method),
    probe!("MethodCounters.invocation_counter", counters.invocation_counter, COUNTERS, in_counters::<4>, counters::is_invocations),
    probe!("MethodCounters.backedge_counter", counters.backedge_counter, COUNTERS, in_counters::<4>, counters::is_loops),
    probe!("MethodTrainingData.invocation_count", method_record.invocation_count?, Nothing, in_record::<4>, counters::is_total_of_invocations),
    probe!("MethodTrainingData.backedge_count", method_record.backedge_count?, Nothing, in_record::<4>, counters::is_total_of_loops),
    probe!("ConstantPool.cache", pool.cache, CALLS, in_pool, calls::leads_to_cache),
    probe!("ConstantPoolCache.resolved_method_entries", pool_cache.resolved_method_entries, CALLS, in_pool_cache, |e, at| calls::of_methods(e).is_array(e, at)),
    probe!("ResolvedMethodEntry.size", method_entry.size, CALLS, |_| calls::entry_sizes(), |e, size| calls::of_methods(e).is_size(e, size)),
    probe!("ResolvedMethodEntry.cpool_index", method_entry.cpool_index, CALLS, calls::in_entry, |e, at| calls::of_methods(e).is_index(e, at)),
    probe!("ConstantPoolCache.resolved_indy_entries", pool_cache.resolved_indy_entries, CALLS, in_pool_cache, |e, at| calls::of_indy(e).is_array(e, at)),
    probe!("ResolvedIndyEntry.size", indy_entry.size, CALLS, |_| calls::entry_sizes(), |e, size| calls::of_indy(e).is_size(e, size)),
    probe!("ResolvedIndyEntry.cpool_index", indy_entry.cpool_index, CALLS, calls::in_entry, |e, at| calls::of_indy(e).is_index(e, at)),
];

/// These also depend on the layout's list of trap reasons.
#[rustfmt::skip]
pub(crate) const TRAPS: &[Probe] = &[
    probe!("MethodData.trap_hist", method_data.trap_hist, TRAP_COUNTS, in_profile::<WORD>, profiles::is_trap_histogram),
    probe!("MethodData.nof_decompiles", method_data.nof_decompiles, TRAP_COUNTS, in_profile::<4>, profiles::is_decompiles),
];

pub(crate) fn all_probes() -> impl Iterator<Item = &'static Probe> {
    [BEFORE_OPCODES, AFTER_OPCODES, TRAPS].into_iter().flatten()
}
