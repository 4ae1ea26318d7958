//! Decodes a MethodTrainingData.

use super::compile::{self, CompileRecord};
use super::profile;
use super::record_format::RecordFormat;
use super::stored_code::CodeByMethod;
use crate::cache::class::{Declaration, Names};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Field;
use crate::cache::raw::{Object, Objects, WORD};
use crate::training::{Counts, Dependencies, Level, LevelSet, Method, Section, Sections};

/// What the JVM reports for a counter that has overflowed.
const COUNT_LIMIT: u32 = 1 << 30;

/// What to decode of each record.
pub(crate) struct Plan {
    pub sections: Sections,
    pub has_counts: bool,
    pub has_inline_sizes: bool,
    /// Present with the section of profiles.
    pub profiles: Option<RecordFormat>,
    pub code: CodeByMethod,
}

pub(crate) fn read<'a>(
    names: &mut Names<'_, 'a>,
    plan: &Plan,
    record: Object<'a>,
) -> Decoded<Method> {
    let objects = names.objects;
    let layout = &objects.layout.method_record;
    let holder = record.pointer(layout.holder)?;
    ensure!(record.pointer(layout.key)? == holder, OtherMethodKey(record.id()));
    let declaration = Declaration::at(objects, holder)?;
    let (name, loader) = names.method(&declaration)?;
    let code = declaration.code(objects)?;

    let mask = record.u32(layout.level_mask)?;
    let levels_seen =
        LevelSet::from_mask(mask).ok_or_else(|| misfit!(BadMask(name.to_string(), mask)))?;
    let compiles = compile_records(objects, record)?;
    let counted = plan.has_counts.then(|| counts(objects, record, &declaration)).transpose()?;
    let (counts, data) = (counted.map(|(counts, _)| counts), counted.and_then(|(_, data)| data));
    let mut method = Method {
        traits: declaration.traits(objects, &code, &name)?,
        name,
        loader,
        bytecode_size: code.size(),
        levels_seen,
        slots: compiles.map(|compile| Some(compile?.id)),
        counts,
        profile_counts: data.map(|(_, counts)| counts),
        inline_sizes: Vec::new(),
        inline_size_count: None,
        dependencies: Dependencies::new(),
        profile: None,
        stored_code: plan.code.of(holder),
    };
    // The top level is read only to be compared with the slots, so a layout may leave it open.
    let top = if layout.highest_top_level.is_open() {
        method.highest_top_level().number().into()
    } else {
        record.u32(layout.highest_top_level)?
    };
    ensure!(
        top == u32::from(method.highest_top_level().number()) && (mask != 0 || top == 0),
        LevelsDisagree { method: method.name.to_string(), top, mask }
    );
    // The JVM sets the mask's bits without a lock, so of two that race, one can be lost.
    method.levels_seen =
        levels_seen.iter().chain(method.compiles().map(|compile| compile.level)).collect();

    if let [.., Some(c2)] = compiles {
        if plan.has_inline_sizes {
            method.inline_size_count = Some(c2.inline_size_entries(objects)?.len() as u32);
        }
        if plan.sections.contains(&Section::InlineSizes) {
            method.inline_sizes = compile::inline_sizes(names, c2)?;
        }
        if plan.sections.contains(&Section::Dependencies) {
            method.dependencies = compile::dependencies(names, c2)?;
        }
    }
    if let Some((data, counts)) = data
        && let Some(format) = &plan.profiles
    {
        let profile = profile::read(names, format, &declaration, data, counts.invocations);
        let mut profile =
            profile.map_err(|cause| misfit!(InProfile(method.name.to_string(), cause)))?;
        profile.throws = throws(objects, record)?;
        method.profile = Some(Box::new(profile));
    }
    Ok(method)
}

fn compile_records<'a>(
    objects: &Objects<'a>,
    record: Object<'a>,
) -> Decoded<[Option<CompileRecord<'a>>; 4]> {
    let mut field = objects.layout.method_record.last_toplevel_compiles;
    let mut compiles = [None; 4];
    for (compile, level) in compiles.iter_mut().zip(Level::COMPILED) {
        if let Some(address) = record.nullable(field)? {
            *compile = Some(CompileRecord::at(objects, address, record.address, level)?);
        }
        field = field.plus(WORD);
    }
    Ok(compiles)
}

/// The last word of MethodCounters starts with it. 0 if the layout lacks that struct's size.
fn throws(objects: &Objects<'_>, record: Object<'_>) -> Decoded<u16> {
    let (keys, field) =
        (objects.layout.contents.as_ref(), objects.layout.method_record.final_counters);
    let Some(keys) = keys.filter(|_| !field.is_open()) else { return Ok(0) };
    let size = keys.sizes.counters;
    ensure!(usize::from(size).is_multiple_of(WORD), OddCountersSize);
    record
        .nullable(field)?
        .map_or(Ok(0), |address| objects.method_counters(address)?.u16(size.last_word()))
}

/// The value of a counter, whose low bit marks an overflow.
pub(crate) fn counter_value(counter: u32) -> u32 {
    if counter & 1 == 0 { counter >> 1 } else { COUNT_LIMIT }
}

/// The method's totals, and its MethodData with that one's own counts.
fn counts<'a>(
    objects: &Objects<'a>,
    record: Object<'a>,
    method: &Declaration<'_>,
) -> Decoded<(Counts, Option<(Object<'a>, Counts)>)> {
    let layout = &objects.layout;
    // Counts are read despite an open field only if the file has no object for it to point to.
    let optional = |field: Field| if field.is_open() { Ok(None) } else { record.nullable(field) };
    let own_counts = |object: Object<'_>, owner: Field, invocations: Field, loops: Field| {
        ensure!(object.pointer(owner)? == method.address(), OfOtherMethod(object.id()));
        Ok(Counts {
            invocations: counter_value(object.u32(invocations)?),
            loops: counter_value(object.u32(loops)?),
        })
    };

    let data = optional(layout.method_record.final_profile)?.map(|address| -> Decoded<_> {
        let (data, fields) = (objects.method_data(address)?, &layout.method_data);
        Ok((
            data,
            own_counts(data, fields.method, fields.invocation_counter, fields.backedge_counter)?,
        ))
    });
    let data = data.transpose()?;

    // The record's own totals are better: the counters keep rising while the JVM writes the file.
    if let (Some(invocations), Some(loops)) =
        (layout.method_record.invocation_count, layout.method_record.backedge_count)
    {
        return Ok((
            Counts { invocations: record.u32(invocations)?, loops: record.u32(loops)? },
            data,
        ));
    }
    let mut total = data.map_or(Counts::default(), |(_, counts)| counts);
    if let Some(address) = optional(layout.method_record.final_counters)? {
        let (counters, fields) = (objects.method_counters(address)?, &layout.counters);
        let counts = own_counts(
            counters,
            fields.method,
            fields.invocation_counter,
            fields.backedge_counter,
        )?;
        total.invocations = (total.invocations + counts.invocations).min(COUNT_LIMIT);
        total.loops = (total.loops + counts.loops).min(COUNT_LIMIT);
    }
    Ok((total, data))
}
