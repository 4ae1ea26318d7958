//! Charges each class with the compiled code of its methods.

use super::ledger::{Ledger, Owner};
use crate::cache::code::read_methods;
use crate::cache::raw::Header;
use crate::training::{MappedObject, ObjectKind, Shared};

/// The rest of the region belongs to no class, and so does all of one that cannot be proved.
pub(crate) fn charge(
    ledger: &mut Ledger<'_, '_>,
    file: &[u8],
    header: &Header,
    region: MappedObject,
) {
    let rest = |ledger: &mut Ledger<'_, '_>, start, end: u64| {
        if start < end {
            let gap = MappedObject { file_offset: start, bytes: end - start, ..region };
            ledger.push(gap, Owner::Shared(Shared::Code));
        }
    };
    let mut end = region.file_offset;
    for compiled in read_methods(file, ledger.objects, header).unwrap_or_default() {
        rest(ledger, end, compiled.file_offset);
        let (file_offset, bytes) = (compiled.file_offset, compiled.code.bytes.into());
        let kind = ObjectKind::of_code(compiled.code.level);
        let owner = ledger.owner_of(compiled.method, ObjectKind::Method);
        ledger.push(
            MappedObject { file_offset, bytes, kind },
            owner.unwrap_or(Owner::Shared(Shared::Code)),
        );
        end = file_offset + bytes;
    }
    rest(ledger, end, region.file_offset + region.bytes);
}
