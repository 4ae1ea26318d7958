//! Touches the objects that a batch of records leads to, one link at a time.
//!
//! Decoding a record follows a dozen pointers, each waiting on the one before, and most miss the
//! CPU's caches. The same link of many records can be loaded at once. Nothing here checks or
//! returns anything: a bad address loads some other word, and the real read reports it.

use std::array;
use std::hint::black_box;

use crate::cache::layout::Field;
use crate::cache::raw::{Address, Memory, Object, Objects, Offset, WORD};

/// Small enough for all that is touched to stay in the CPU's caches.
pub(crate) const BATCH: usize = 64;

/// About as many methods as a class has.
const FEW: usize = 16;

type Words = [u64; BATCH];

pub(crate) fn method_records(objects: &Objects<'_>, records: &[Address]) {
    let (memory, layout) = (&objects.memory, &objects.layout);
    let (records, fields) = (words(records), &layout.method_record);

    let profiles = follow(memory, &records, fields.final_profile);
    for slot in
        (0..4).map(|slot| Field(fields.last_toplevel_compiles.0.wrapping_add(slot * WORD as u16)))
    {
        follow(memory, &follow(memory, &records, slot), Field(0));
    }
    follow(memory, &follow(memory, &records, fields.final_counters), Field(0));
    follow(memory, &profiles, Field(0));
    follow(memory, &profiles, layout.method_data.invocation_counter);

    let methods = follow(memory, &records, fields.holder);
    let constants = follow(memory, &methods, layout.method.const_method);
    follow(memory, &methods, layout.method.flags);
    let pools = follow(memory, &constants, layout.const_method.constants);
    follow(memory, &follow(memory, &pools, layout.pool.tags), Field(0));
    let classes = follow(memory, &pools, layout.pool.pool_holder);
    follow(memory, &classes, layout.class.misc_flags);
    follow(memory, &follow(memory, &classes, layout.class.name), Field(0));
    for field in [layout.const_method.name_index, layout.const_method.signature_index] {
        let indices = follow(memory, &constants, field);
        let entries: Words =
            array::from_fn(|at| pools[at].wrapping_add((indices[at] & 0xffff) * WORD as u64));
        let symbols = follow(memory, &entries, Field(objects.stream.constant_pool_size as u16));
        follow(memory, &symbols, Field(0));
    }
}

pub(crate) fn class_infos(objects: &Objects<'_>, infos: &[Address]) {
    let (memory, layout) = (&objects.memory, &objects.layout.class);
    let classes = follow(memory, &words(infos), Field(0))
        .map(|word| memory.resolve(Offset(word & 0xffff_ffff)).0);
    follow(memory, &classes, Field(0));
    follow(memory, &classes, layout.misc_flags);
    follow(memory, &follow(memory, &classes, layout.methods), Field(0));
}

fn words(addresses: &[Address]) -> Words {
    array::from_fn(|at| addresses.get(at).map_or(0, |address| address.0))
}

fn follow<const N: usize>(memory: &Memory<'_>, objects: &[u64; N], field: Field) -> [u64; N] {
    black_box(objects.map(|object| memory.peek(Address(object.wrapping_add(field.0.into())))))
}

/// The methods that a class declares, as far as their names.
pub(crate) fn declared(objects: &Objects<'_>, class: Object<'_>) {
    let methods = objects.array(class, objects.layout.class.methods, WORD, "array of methods");
    for batch in methods.unwrap_or_default().as_chunks().0.chunks(FEW).take(BATCH) {
        let methods: [u64; FEW] =
            array::from_fn(|at| batch.get(at).map_or(0, |&it| u64::from_le_bytes(it)));
        let constants = follow(&objects.memory, &methods, objects.layout.method.const_method);
        follow(&objects.memory, &constants, objects.layout.const_method.name_index);
    }
}
