//! The keys for sources and sizes. They are carried over, moved as far as their neighbours did,
//! and used only if the objects then lie end to end without overlapping.

use crate::cache::contents::finds_sources;
use crate::cache::layout::{ArrayField, Body, ContentsTable, Field, Heap, VtableKind};
use crate::cache::probes::{Evidence, INTEGER, OBJECT, only, steps};
use crate::cache::raw::{Address, Header, Objects, WORD};

pub(crate) fn find(evidence: &Evidence<'_, '_>, nearest: &Body) -> Option<ContentsTable> {
    let (objects, header) = (evidence.objects, evidence.header);
    let mut keys = carried_over(objects, nearest)?;
    let is_mapped = |&at: &Field| header.number(at, WORD).is_ok_and(|it| it == 0);
    let streamed =
        streamed_heap(header).or(keys.heap.and_then(|heap| heap.streamed).filter(is_mapped));
    // An instance's size: an Object has only its header, and an Integer fits in two words.
    let gives_sizes = |&at: &Field| {
        let size = |class| evidence.class(class).and_then(|it| it.u32(at));
        matches!((size(OBJECT), size(INTEGER)), (Ok(8 | 16), Ok(16 | 24)))
    };
    let layout_helper =
        only(steps(4, evidence.layout.class.name.into()).map(Field).filter(gives_sizes));
    keys.heap = layout_helper.map(|layout_helper| Heap { layout_helper, streamed });
    finds_sources(objects, header, &keys).then_some(keys)
}

/// The header has the offsets of three tables at the heap's end, and the count of objects that gives the second's size.
fn streamed_heap(header: &Header) -> Option<Field> {
    steps(WORD, header.size()).map(Field).find(|&at| {
        let [forwarding, roots, third, _, objects] =
            [0, 1, 2, 3, 4].map(|word| header.number(at.plus(word * WORD), WORD).unwrap_or(0));
        objects > 0
            && roots < forwarding
            && third.wrapping_sub(forwarding) == objects.wrapping_add(1).wrapping_mul(WORD as u64)
    })
}

fn carried_over(objects: &Objects<'_>, nearest: &Body) -> Option<ContentsTable> {
    let (layout, mut keys) = (&objects.layout, nearest.contents.clone()?);
    let (was, now) = (&nearest.class, &layout.class);
    let anchors =
        [(was.name, now.name), (was.super_klass, now.super_klass), (was.methods, now.methods)];
    let class = &mut keys.class;
    let fields = [
        &mut class.path_index,
        &mut class.vtable_length,
        &mut class.annotations,
        &mut class.package,
        &mut class.constants,
        &mut class.record_components,
        &mut class.oop_map_length,
        &mut class.itable_length,
        &mut class.element_class,
    ];
    for field in fields.into_iter().chain(class.arrays.iter_mut().map(|array| &mut array.0)) {
        *field = moved(*field, &anchors);
    }
    let pool_size = objects.stream.constant_pool_size.to_string();
    if !keys.pool_arrays.contains_key(&pool_size) {
        let newest = keys.pool_arrays.values().last()?.iter();
        let arrays = newest.map(|&ArrayField(at, element)| {
            ArrayField(moved(at, &[(nearest.pool.tags, layout.pool.tags)]), element)
        });
        keys.pool_arrays = [(pool_size, arrays.collect())].into();
    }
    keys.fields.profile_size =
        moved(keys.fields.profile_size, &[(nearest.method_data.method, layout.method_data.method)]);

    // A struct ends, at least once, where the next object with a vtable starts.
    let found = objects.scan();
    let every_kind: Vec<_> = (0..layout.vtables.count).map(VtableKind).collect();
    let mut starts: Vec<_> = found.of(&every_kind).collect();
    starts.sort_unstable();
    let room =
        |start: Address| Some(starts.get(starts.partition_point(|&it| it <= start))?.0 - start.0);
    let least = |sizes: &mut dyn Iterator<Item = u64>| {
        sizes.min().and_then(|size| size.try_into().ok()).map(Field)
    };
    let (sizes, vtables) = (&mut keys.sizes, &layout.vtables);
    for (size, kind) in [
        (&mut sizes.counters, vtables.method_counters),
        (&mut sizes.class_record, vtables.klass_training_data),
        (&mut sizes.method_record, vtables.method_training_data),
        (&mut sizes.compile_record, vtables.compile_training_data),
    ] {
        *size = least(&mut found.of(&[kind]).filter_map(room)).unwrap_or(*size);
    }
    let without_tables = |address| {
        let object = objects.instance_class(address).ok()?;
        let tables = [class.vtable_length, class.itable_length, class.oop_map_length]
            .map(|at| object.u32(at).map_or(0, u64::from));
        room(address)?.checked_sub(tables.iter().sum::<u64>() * WORD as u64)
    };
    class.size = least(&mut found.of(&vtables.instance_klasses).filter_map(without_tables))?;
    Some(keys)
}

/// By as much as the last of the anchors before it moved. Each is a pair of the old offset and the new.
fn moved(field: Field, anchors: &[(Field, Field)]) -> Field {
    let anchor = anchors.iter().rfind(|(was, _)| was.0 <= field.0);
    anchor.map_or(field, |(was, now)| now.plus((field.0 - was.0).into()))
}
