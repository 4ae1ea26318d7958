//! Which vtable is that of which C++ class, by what the objects point at.

use std::collections::BTreeSet;

use crate::cache::error::{Decoded, misfit};
use crate::cache::layout::{Field, VtableKind, Vtables};
use crate::cache::probes::{Evidence, only};
use crate::cache::raw::{Address, Object, Offset, WORD};

pub(crate) const FOUND: [&str; 5] = [
    "body.vtables.instance_klasses",
    "body.vtables.method",
    "body.vtables.klass_training_data",
    "body.vtables.method_training_data",
    "body.vtables.compile_training_data",
];

pub(crate) fn find(evidence: &Evidence<'_, '_>, nearest: &Vtables) -> Decoded<Vtables> {
    let (objects, population) = (evidence.objects, evidence.sample.population);
    let count = evidence.layout.vtables.count;
    let infos = population.built_in_classes.iter().chain(&population.custom_classes);
    let classes =
        infos.map(|&info| objects.memory.resolve(Offset(objects.memory.peek(info) & 0xffff_ffff)));
    let instance_klasses: BTreeSet<_> =
        classes.filter_map(|class| objects.kind_at(class)).collect();

    // In every JDK the three kinds of record come last, which is all that an untrained file needs.
    let from_end = |back: u8| VtableKind(count.saturating_sub(back));
    let mut kinds = Vtables {
        count,
        instance_klasses: instance_klasses.iter().copied().collect(),
        klass_training_data: from_end(3),
        method_training_data: from_end(2),
        compile_training_data: from_end(1),
        ..nearest.clone()
    };
    if population.records.is_empty() {
        return Ok(kinds);
    }

    let unclear = |what| misfit!(UnclearVtable(what));
    let of_kind = |kind| {
        let addresses =
            population.records.iter().filter(move |&&it| objects.kind_at(it) == Some(kind));
        addresses.flat_map(|&it| objects.memory.object(it, "training record")).collect::<Vec<_>>()
    };
    // A class's record points at its class, and a method's record never does.
    let record_kinds: BTreeSet<_> =
        population.records.iter().filter_map(|&it| objects.kind_at(it)).collect();
    let (of_classes, of_methods): (Vec<_>, Vec<_>) = record_kinds.iter().partition(|&&kind| {
        constant_kinds(evidence, &of_kind(kind)).any(|(_, kind)| instance_klasses.contains(&kind))
    });
    kinds.klass_training_data =
        only(of_classes.into_iter()).ok_or_else(|| unclear("KlassTrainingData"))?;
    kinds.method_training_data =
        only(of_methods.into_iter()).ok_or_else(|| unclear("MethodTrainingData"))?;

    // Every record of a method points at it first of all.
    let records = of_kind(kinds.method_training_data);
    let mut targets =
        constant_kinds(evidence, &records).filter(|(_, kind)| !record_kinds.contains(kind));
    let holder;
    (holder, kinds.method) = targets.next().ok_or_else(|| unclear("Method"))?;

    // Counters and profiles point back at the method, and compiles only at the record.
    let (mut of_method, mut of_record) = (BTreeSet::new(), BTreeSet::new());
    let words = evidence.offsets_in(records.iter().copied(), WORD);
    for record in &records {
        for address in words.clone().filter_map(|at| record.nullable(Field(at)).ok()?) {
            let (Some(kind), Ok(object)) =
                (objects.kind_at(address), objects.memory.object(address, "object"))
            else {
                continue;
            };
            if kind == kinds.method || record_kinds.contains(&kind) {
                continue;
            }
            if object.points_at(record.pointer(holder)?) {
                of_method.insert(kind);
            } else if object.points_at(record.address) {
                of_record.insert(kind);
            }
        }
    }
    kinds.compile_training_data = only(of_record.difference(&of_method).copied())
        .ok_or_else(|| unclear("CompileTrainingData"))?;
    // Their order is carried over. If it were wrong, no offset would fit their fields.
    let after_method = |own: VtableKind| {
        VtableKind(kinds.method.0.wrapping_add(own.0.wrapping_sub(nearest.method.0)))
    };
    (kinds.method_data, kinds.method_counters) = match Vec::from_iter(of_method)[..] {
        [first, second] => (first, second),
        _ => (after_method(nearest.method_data), after_method(nearest.method_counters)),
    };

    let named = [
        kinds.constant_pool,
        kinds.method,
        kinds.method_data,
        kinds.method_counters,
        kinds.compile_training_data,
    ];
    let is_taken = |kind: &VtableKind| {
        named.contains(kind) || record_kinds.contains(kind) || instance_klasses.contains(kind)
    };
    kinds.array_klasses = (0..count).map(VtableKind).filter(|kind| !is_taken(kind)).collect();
    if count == nearest.count
        && instance_klasses.iter().all(|kind| nearest.instance_klasses.contains(kind))
    {
        // This cache need not hold a class of every kind that another one does.
        kinds.instance_klasses.clone_from(&nearest.instance_klasses);
        kinds.array_klasses.retain(|kind| !nearest.instance_klasses.contains(kind));
    }
    Ok(kinds)
}

/// The words that lead to an object with a vtable in all of the records, each with its kind in the first.
fn constant_kinds<'a>(
    evidence: &Evidence<'_, 'a>,
    records: &[Object<'a>],
) -> impl Iterator<Item = (Field, VtableKind)> {
    evidence.offsets_in(records.iter().copied(), WORD).map(Field).filter_map(move |at| {
        let kind_in =
            |record: &Object<'_>| evidence.objects.kind_at(Address(record.word(at).ok()?));
        records
            .iter()
            .all(|record| kind_in(record).is_some())
            .then_some((at, kind_in(records.first()?)?))
    })
}
