//! Charges each class with the counters, profiles and training records of its methods.

use super::census::Census;
use super::ledger::{Ledger, Owner};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{ArrayField, Field};
use crate::cache::raw::{Object, WORD, non_null};
use crate::training::{ObjectKind, Shared};

pub(crate) fn charge(ledger: &mut Ledger<'_, '_>, census: &Census<'_>) -> Decoded<()> {
    let (objects, keys) = (ledger.objects, &census.keys);
    let (layout, sizes) = (&objects.layout, &keys.sizes);

    for address in objects.scan().of(&[layout.vtables.method_counters]) {
        let owner = owner_by(
            ledger,
            objects.method_counters(address)?,
            layout.counters.method,
            ObjectKind::Method,
        )?;
        ledger.claim(address, ObjectKind::MethodCounters, owner, || Ok(sizes.counters.into()))?;
    }
    for address in objects.scan().of(&[layout.vtables.method_data]) {
        let profile = objects.method_data(address)?;
        let owner = owner_by(ledger, profile, layout.method_data.method, ObjectKind::Method)?;
        ledger.claim(address, ObjectKind::MethodData, owner, || {
            Ok(profile.u32(keys.fields.profile_size)? as usize)
        })?;
    }
    for address in objects.scan().of(&[layout.vtables.klass_training_data]) {
        let record = objects.class_record(address)?;
        let owner = owner_by(ledger, record, layout.class_record.holder, ObjectKind::Class)?;
        ledger.claim(address, ObjectKind::KlassTrainingData, owner, || {
            Ok(sizes.class_record.into())
        })?;
        // The record ends with the list of the compiles that wait for its class.
        ledger.claim_array(
            record,
            ArrayField(sizes.class_record.last_word(), WORD as u8),
            owner,
        )?;
    }
    for address in objects.scan().of(&[layout.vtables.method_training_data]) {
        let owner = owner_by(
            ledger,
            objects.method_record(address)?,
            layout.method_record.holder,
            ObjectKind::Method,
        )?;
        ledger.claim(address, ObjectKind::MethodTrainingData, owner, || {
            Ok(sizes.method_record.into())
        })?;
    }
    for address in objects.scan().of(&[layout.vtables.compile_training_data]) {
        let (compile, fields) = (objects.compile_record(address)?, &layout.compile_record);
        let owner = owner_by(ledger, compile, fields.method, ObjectKind::MethodTrainingData)?;
        ledger.claim(address, ObjectKind::CompileTrainingData, owner, || {
            Ok(sizes.compile_record.into())
        })?;

        let lists = [
            ArrayField(fields.init_deps, WORD as u8),
            ArrayField(fields.inline_sizes, layout.size_entry.size.0 as u8),
        ];
        for list in lists.iter().filter(|list| !list.0.is_open()) {
            ledger.claim_array(compile, *list, owner)?;
        }
        // Inference leaves a list open where the run has too few. Its bytes must not go missing.
        if lists.iter().any(|list| list.0.is_open()) {
            let words =
                compile.bytes(WORD, usize::from(sizes.compile_record).saturating_sub(WORD))?;
            let mut targets = words.as_chunks().0.iter().copied().filter_map(non_null);
            let is_unknown = |it| {
                objects.memory.holds(it) && objects.kind_at(it).is_none() && !ledger.is_claimed(it)
            };
            ensure!(!targets.any(is_unknown), UnknownList(compile.id()));
        }
    }
    Ok(())
}

/// The owner of what a field points to. The JVM clears the field if it left that class out.
fn owner_by(
    ledger: &Ledger<'_, '_>,
    object: Object<'_>,
    field: Field,
    kind: ObjectKind,
) -> Decoded<Owner> {
    match object.nullable(field)? {
        None => Ok(Owner::Shared(Shared::OrphanRecords)),
        Some(address) => ledger
            .owner_of(address, kind)
            .ok_or_else(|| misfit!(NoOwner(object.id(), kind.to_string()))),
    }
}
