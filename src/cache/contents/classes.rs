//! Charges each class with what its class file became: the class, its pool, its methods and their arrays.

use super::census::{Census, Class};
use super::ledger::{Ledger, Owner};
use crate::cache::class::{ACC_INTERFACE, ACC_NATIVE, Pool};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{ArrayField, ContentsTable, Field};
use crate::cache::raw::{Address, Object, WORD, non_null};
use crate::training::{ObjectKind, Shared};

/// The tags of the pool entries that point to a symbol: text, and a string constant.
const SYMBOL_TAGS: [u8; 2] = [1, 8];
/// A ConstMethod ends with a pointer for each of these flags that it has.
const ANNOTATION_FLAGS: u32 = 0b1111 << 7;
/// A native method is followed by its function and its signature handler.
const NATIVE_EXTRA_BYTES: usize = 2 * WORD;
/// Despite its name, an array of ints.
const FILLER_ARRAY: &[u8] = b"[Ljdk/internal/vm/FillerElement;";
const ANNOTATIONS_BYTES: usize = 4 * WORD;
const RECORD_COMPONENT_BYTES: usize = 3 * WORD;

pub(crate) fn charge<'a>(ledger: &mut Ledger<'_, 'a>, census: &Census<'a>) -> Decoded<()> {
    let (keys, vtables) = (&census.keys, &ledger.objects.layout.vtables);
    require_own_fields(census, ledger.objects.layout.class.super_klass)?;
    for (class, index) in census.classes.iter().zip(0..) {
        instance_class(ledger, keys, class.object, Owner::Class(index))?;
    }
    for address in ledger.objects.scan().of(&vtables.array_klasses) {
        array_class(ledger, keys, ledger.objects.instance_or_array_class(address)?)?;
    }
    // The methods behind method handles are in no class's list.
    for address in ledger.objects.scan().of(&[vtables.method]) {
        method(ledger, keys, ledger.objects.method(address)?)?;
    }
    Ok(())
}

/// Two mistakes in a layout that would leave gaps too rare for the ledger to notice.
fn require_own_fields(census: &Census<'_>, super_class: Field) -> Decoded<()> {
    let fields = &census.keys.class;
    ensure!(fields.itable_length != fields.oop_map_length, LengthsShareOffset);
    let base = census.classes.iter().find(|class| class.name.as_str() == "java.lang.Record");
    let extends_it = |class: &&Class<'_>| {
        base.is_some_and(|base| {
            class.object.pointer(super_class).is_ok_and(|it| it == base.object.address)
        })
    };
    let mut records = census.classes.iter().filter(extends_it).peekable();
    ensure!(
        records.peek().is_none()
            || records.any(|class| class.object.pointer(fields.record_components).is_ok()),
        NoComponents
    );
    Ok(())
}

fn instance_class<'a>(
    ledger: &mut Ledger<'_, 'a>,
    keys: &ContentsTable,
    class: Object<'a>,
    owner: Owner,
) -> Decoded<()> {
    let (objects, fields) = (ledger.objects, &keys.class);
    let is_interface = class.u16(objects.layout.class.access_flags)? & ACC_INTERFACE != 0;
    let mut words = usize::from(is_interface);
    for table in [fields.vtable_length, fields.itable_length, fields.oop_map_length] {
        words += class.u32(table)? as usize;
    }
    ledger.claim(class.address, ObjectKind::Class, owner, || {
        Ok(usize::from(fields.size) + words * WORD)
    })?;
    ledger.claim_symbol(class.pointer(objects.layout.class.name)?, owner)?;
    for &array in &fields.arrays {
        ledger.claim_array(class, array, owner)?;
    }
    if let Some(address) = class.nullable(fields.annotations)? {
        annotations(ledger, objects.memory.object(address, "Annotations")?, owner)?;
    }
    if ledger.claim_array(class, ArrayField(fields.record_components, WORD as u8), owner)? {
        for address in
            objects.pointers(class, fields.record_components, "array of record components")?
        {
            let component = objects.memory.object(address?, "RecordComponent")?;
            ledger.claim(component.address, ObjectKind::RecordComponent, owner, || {
                Ok(RECORD_COMPONENT_BYTES)
            })?;
            for field in [Field(0), Field(8)] {
                ledger.claim_array(component, ArrayField(field, 1), owner)?;
            }
        }
    }
    pool(ledger, keys, class.pointer(fields.constants)?, owner)
}

/// Those of the class, those of each field, and the same for annotations of types.
fn annotations<'a>(
    ledger: &mut Ledger<'_, 'a>,
    annotations: Object<'a>,
    owner: Owner,
) -> Decoded<()> {
    ledger.claim(annotations.address, ObjectKind::Annotations, owner, || Ok(ANNOTATIONS_BYTES))?;
    for (of_class, of_fields) in [(Field(0), Field(8)), (Field(16), Field(24))] {
        ledger.claim_array(annotations, ArrayField(of_class, 1), owner)?;
        if ledger.claim_array(annotations, ArrayField(of_fields, WORD as u8), owner)? {
            let lists =
                ledger.objects.array(annotations, of_fields, WORD, "array of annotations")?;
            claim_byte_arrays(ledger, lists, owner)?;
        }
    }
    Ok(())
}

fn claim_byte_arrays(ledger: &mut Ledger<'_, '_>, pointers: &[u8], owner: Owner) -> Decoded<()> {
    let mut addresses = pointers.as_chunks().0.iter().copied().filter_map(non_null);
    addresses.try_for_each(|address| ledger.claim_array_at(address, 1, owner).map(drop))
}

/// An array class belongs to the class of its elements.
fn array_class<'a>(
    ledger: &mut Ledger<'_, 'a>,
    keys: &ContentsTable,
    class: Object<'a>,
) -> Decoded<()> {
    let (objects, fields) = (ledger.objects, &keys.class);
    let name = class.pointer(objects.layout.class.name)?;
    let spelled = objects.symbol(name)?;
    let owner = if spelled.ends_with(b";") && spelled != FILLER_ARRAY {
        let element = ledger.owner_of(class.pointer(fields.element_class)?, ObjectKind::Class);
        element.ok_or_else(|| misfit!(NoElementClass(class.id())))?
    } else {
        Owner::Shared(Shared::PrimitiveArrays)
    };
    let bytes = || Ok(usize::from(fields.size) + class.u32(fields.vtable_length)? as usize * WORD);
    ledger.claim(class.address, ObjectKind::Class, owner, bytes)?;
    // An array class has only the first of a class's arrays, that of its supertypes.
    for &array in fields.arrays.iter().take(1) {
        ledger.claim_array(class, array, owner)?;
    }
    ledger.claim_symbol(name, owner)
}

fn pool(
    ledger: &mut Ledger<'_, '_>,
    keys: &ContentsTable,
    address: Address,
    owner: Owner,
) -> Decoded<()> {
    let objects = ledger.objects;
    let (Pool { object: pool, tags, .. }, head) =
        (Pool::at(objects, address)?, objects.stream.constant_pool_size);
    if !ledger.claim(address, ObjectKind::ConstantPool, owner, || Ok(head + tags.len() * WORD))? {
        return Ok(());
    }
    let arrays = keys.pool_arrays.get(&head.to_string());
    for &array in arrays.ok_or_else(|| misfit!(NoPoolArrays(head)))? {
        ledger.claim_array(pool, array, owner)?;
    }
    let entries = pool.bytes(head, tags.len() * WORD)?.as_chunks().0;
    for (&entry, _) in entries.iter().zip(tags).filter(|(_, tag)| SYMBOL_TAGS.contains(tag)) {
        non_null(entry).map_or(Ok(()), |symbol| ledger.claim_symbol(symbol, owner))?;
    }
    if let Some(address) = pool.nullable(objects.layout.pool.cache)? {
        let cache = objects.memory.object(address, "ConstantPoolCache")?;
        ledger.claim(address, ObjectKind::ConstantPoolCache, owner, || {
            Ok(objects.stream.pool_cache_size)
        })?;
        for &array in &keys.pool_cache_arrays {
            ledger.claim_array(cache, array, owner)?;
        }
    }
    Ok(())
}

fn method<'a>(
    ledger: &mut Ledger<'_, 'a>,
    keys: &ContentsTable,
    method: Object<'a>,
) -> Decoded<()> {
    let (objects, layout) = (ledger.objects, &ledger.objects.layout);
    let constant =
        objects.memory.object(method.pointer(layout.method.const_method)?, "ConstMethod")?;
    let constants = constant.pointer(layout.const_method.constants)?;
    let owner = match ledger.owner_of(constants, ObjectKind::ConstantPool) {
        Some(owner) => owner,
        None => {
            let holder =
                ledger.owner_of(Pool::at(objects, constants)?.holder(objects)?, ObjectKind::Class);
            let owner = holder.ok_or_else(|| misfit!(NoHolder(method.id())))?;
            pool(ledger, keys, constants, owner)?;
            owner
        }
    };
    let is_native = method.u16(layout.method.access_flags)? & ACC_NATIVE != 0;
    let bytes = objects.stream.method_size + if is_native { NATIVE_EXTRA_BYTES } else { 0 };
    ledger.claim(method.address, ObjectKind::Method, owner, || Ok(bytes))?;

    let bytes = constant.u32(layout.const_method.const_method_size)? as usize * WORD;
    ledger.claim(constant.address, ObjectKind::ConstMethod, owner, || Ok(bytes))?;
    ledger.claim_array(constant, ArrayField(keys.fields.stack_map, 1), owner)?;
    let pointers =
        (constant.u32(layout.const_method.flags)? & ANNOTATION_FLAGS).count_ones() as usize * WORD;
    claim_byte_arrays(ledger, constant.bytes(bytes.saturating_sub(pointers), pointers)?, owner)
}
