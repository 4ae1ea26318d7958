//! Charges each Java object to its class, and a class's own `java.lang.Class` to that class.

use std::ops::Range;

use super::walk::{Heap, Shape};
use crate::cache::contents::ledger::{Ledger, Owner};
use crate::cache::error::{Decoded, misfit};
use crate::training::{MappedObject, ObjectKind, Shared};

const TABLES: Owner = Owner::Shared(Shared::Tables);

pub(crate) fn charge(ledger: &mut Ledger<'_, '_>, heap: &Heap<'_>) -> Decoded<()> {
    let push = |ledger: &mut Ledger<'_, '_>, range: Range<usize>, kind, owner| {
        if !range.is_empty() {
            let file_offset = heap.region.file_offset + range.start as u64;
            ledger.push(MappedObject { file_offset, bytes: range.len() as u64, kind }, owner);
        }
    };
    let mut end = 0;
    for object in &heap.objects {
        let (fields, owner_of) =
            (heap.at(object.start), |class| ledger.owner_of(class, ObjectKind::Class));
        let mut owner = owner_of(object.class).ok_or_else(|| misfit!(NoClass(fields.id())))?;
        if let Shape::Mirror { .. } = object.shape {
            let mirrored = fields.nullable(heap.mirrored_class_field())?;
            owner = mirrored.and_then(owner_of).unwrap_or(owner);
        }
        // A streamed heap has sizes between its objects, and tables after them.
        push(ledger, end..object.start, ObjectKind::Tables, TABLES);
        push(ledger, object.start..object.end, ObjectKind::Object, owner);
        end = object.end;
    }
    push(ledger, end..heap.bytes.len(), ObjectKind::Tables, TABLES);
    Ok(())
}
