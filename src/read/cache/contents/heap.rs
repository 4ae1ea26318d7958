//! Charges each Java object to its class, and a class's own `java.lang.Class` to that class.

use super::ledger::{Ledger, Owner};
use crate::error::{Decoded, ensure, misfit};
use crate::model::{MappedObject, ObjectKind, Shared};
use crate::read::cache::layout::{Field, Heap};
use crate::read::cache::raw::{Address, Header, Object, WORD};

/// The size of an array's header, if object headers are compact.
const COMPACT_ARRAY_HEADER: u64 = 12;
const COMPACT_CLASS_BITS_FROM: u32 = 42;
const COMPACT_CLASS_SHIFT: u32 = 10;
/// Set in the layout helper of a class whose instances differ in size, such as `java.lang.Class`.
const VARIABLE_SIZE: u32 = 1;

pub(crate) fn charge(
    ledger: &mut Ledger<'_, '_>,
    header: &Header,
    keys: &Heap,
    bytes: &[u8],
    file_offset: u64,
) -> Decoded<()> {
    let alignment = match header.layout.header.flags.get("ObjectAlignmentInBytes") {
        Some(flag) => header.number(flag.at, flag.size.into())? as usize,
        None => WORD,
    };
    ensure!(alignment.is_power_of_two() && alignment >= WORD, BadAlignment(alignment));
    let is_compact = ledger.objects.stream.array_header_size == COMPACT_ARRAY_HEADER;
    let mut walk = Walk { ledger, keys, bytes, file_offset, alignment, is_compact };
    match keys.streamed {
        Some(field) if header.number(field, WORD)? != 0 => walk.streamed(header, field),
        _ => walk.mapped(),
    }
}

struct Walk<'l, 'o, 'a> {
    ledger: &'l mut Ledger<'o, 'a>,
    keys: &'l Heap,
    bytes: &'l [u8],
    file_offset: u64,
    alignment: usize,
    is_compact: bool,
}

impl<'l> Walk<'l, '_, '_> {
    /// The objects lie end to end, and fill the region.
    fn mapped(&mut self) -> Decoded<()> {
        let mut end = 0;
        while end < self.bytes.len() {
            end = self.object(end)?;
        }
        Ok(())
    }

    /// A table gives each object's offset. That table and two others follow the objects.
    fn streamed(&mut self, header: &Header, field: Field) -> Decoded<()> {
        let [forwarding, roots, count] = [0, 1, 4]
            .map(|word| header.number(field.plus(word * WORD), WORD).map(|it| it as usize));
        let (roots, count) = (roots?, count?);
        let table = self.at(forwarding?).bytes(WORD, count.saturating_mul(WORD))?;
        let mut end = 0;
        for &offset in table.as_chunks().0 {
            let start = u64::from_le_bytes(offset) as usize;
            // An object of variable size follows a word that gives it.
            ensure!(start == end || start == end + WORD, HeapGap(start));
            self.push(end, start, ObjectKind::Tables, Owner::Shared(Shared::Tables));
            end = self.object(start)?;
        }
        ensure!(end == roots && end > 0, HeapEnd { end, roots });
        self.push(end, self.bytes.len(), ObjectKind::Tables, Owner::Shared(Shared::Tables));
        Ok(())
    }

    fn at(&self, offset: usize) -> Object<'l> {
        Object::within(
            Address(offset as u64),
            "heap object",
            self.bytes.get(offset..).unwrap_or_default(),
        )
    }

    fn push(&mut self, start: usize, end: usize, kind: ObjectKind, owner: Owner) {
        if start < end {
            let object = MappedObject {
                file_offset: self.file_offset + start as u64,
                bytes: (end - start) as u64,
                kind,
            };
            self.ledger.push(object, owner);
        }
    }

    /// Charges one object, and returns where it ends.
    fn object(&mut self, start: usize) -> Decoded<usize> {
        let (object, objects) = (self.at(start), self.ledger.objects);
        let (distance, first_field) = if self.is_compact {
            (object.word(Field(0))? >> COMPACT_CLASS_BITS_FROM << COMPACT_CLASS_SHIFT, Field(8))
        } else {
            (object.u32(Field(8))?.into(), Field(12))
        };
        let class = objects
            .instance_or_array_class(Address(objects.memory.base.0.wrapping_add(distance)))?;
        let mut owner = self
            .ledger
            .owner_of(class.address, ObjectKind::Class)
            .ok_or_else(|| misfit!(NoClass(object.id())))?;
        let helper = class.u32(self.keys.layout_helper)?;
        let bytes = if helper.cast_signed() < 0 {
            let [element_shift, _, header_bytes, _] = helper.to_le_bytes();
            usize::from(header_bytes)
                + ((object.u32(first_field)? as usize) << element_shift.min(16))
        } else if helper & VARIABLE_SIZE != 0
            && objects.symbol(class.pointer(objects.layout.class.name)?)? == b"java/lang/Class"
        {
            let (mirrored, size) = self.mirror(object)?;
            owner = mirrored.unwrap_or(owner);
            size
        } else {
            helper as usize & !(WORD - 1)
        };
        let end = start + bytes.next_multiple_of(self.alignment);
        ensure!(bytes > 0 && end <= self.bytes.len(), PastHeap(object.id(), bytes));
        self.push(start, end, ObjectKind::Object, owner);
        Ok(end)
    }

    /// A `java.lang.Class` has a pointer to the class that it stands for, and its size in words, statics included.
    fn mirror(&self, object: Object<'_>) -> Decoded<(Option<Owner>, usize)> {
        let (class, size) =
            if self.is_compact { (Field(8), Field(28)) } else { (Field(16), Field(32)) };
        let owner = object
            .nullable(class)?
            .and_then(|class| self.ledger.owner_of(class, ObjectKind::Class));
        Ok((owner, object.u32(size)? as usize * WORD))
    }
}
