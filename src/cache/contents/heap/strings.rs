//! The text of each `java.lang.String` in the heap, and what explains it.

use std::borrow::Cow;

use super::origins::{by_holder, explain_pieces, held_by_fields, may_carry_strings_over};
use super::references::{Position, References};
use super::symbols::{Symbols, java_hash};
use super::walk::{Heap, Shape};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::ContentsTable;
use crate::cache::model::strings::{HeapString, StringOrigin, Strings};
use crate::cache::raw::{Address, HEAP_REGION, Header, Objects};

/// HotSpot's number for the type `byte`.
const BYTE_TYPE: u8 = 8;
const LATIN_1: u8 = 0;
const UTF_16: u8 = 1;

/// `None` if the file has a heap and the layout lacks the keys for it.
pub(crate) fn read_strings(
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
) -> Decoded<Option<Strings>> {
    if header.regions.get(HEAP_REGION).is_some_and(|region| region.used == 0) {
        return Ok(Some(Strings::without_heap()));
    }
    let Some(keys @ ContentsTable { heap: Some(heap_keys), .. }) = &objects.layout.contents else {
        return Ok(None);
    };
    let heap = Heap::walk(file, objects, header, heap_keys)?;
    let references = References::of(&heap, objects, &keys.class)?;
    let (symbols, is_held) = (Symbols::of(objects, keys)?, held_by_fields(&heap, &references));
    let carries_over = may_carry_strings_over(header);
    let string_class = string_class(&heap, objects)?;

    let (mut list, mut text_bytes) = (Vec::new(), 0);
    for (position, object) in heap.objects.iter().enumerate() {
        if object.class != string_class {
            continue;
        }
        let stored = Stored::at(&heap, &references, position)?;
        // Strings can share their bytes, but real ones seldom do.
        text_bytes += stored.bytes.len();
        ensure!(text_bytes / 2 <= heap.bytes.len(), OverBudget);
        let text = stored.text();
        let origin = if symbols.explain(&text)? {
            StringOrigin::Class
        } else {
            // No symbol vouches for this text, so its hash must show that it was read right.
            ensure!(stored.fits_its_hash(), NoString(heap.at(object.start).id()));
            by_holder(&text, carries_over && !is_held[position], &symbols)?
        };
        list.push(HeapString { text: text.into(), origin });
    }
    explain_pieces(&mut list, objects, header, keys, &symbols)?;
    Ok(Some(Strings::of_heap(list)))
}

/// Every heap has strings, so one without any was misread.
fn string_class(heap: &Heap<'_>, objects: &Objects<'_>) -> Decoded<Address> {
    let mut seen = foldhash::HashSet::default();
    for object in heap.objects.iter().filter(|object| seen.insert(object.class)) {
        let class = objects.instance_or_array_class(object.class)?;
        if objects.symbol(class.pointer(objects.layout.class.name)?)? == b"java/lang/String" {
            return Ok(object.class);
        }
    }
    Err(misfit!(NoStrings))
}

/// The fields of a string.
struct Stored<'a> {
    /// 0 until someone has asked for it.
    hash: u32,
    is_utf16: bool,
    bytes: &'a [u8],
}

impl<'a> Stored<'a> {
    fn at(heap: &Heap<'a>, references: &References, position: Position) -> Decoded<Self> {
        let string = heap.at(heap.objects[position].start);
        let no_string = || misfit!(NoString(string.id()));
        let &[value] = references.from(position) else { return Err(no_string()) };
        let (array, shape) = (heap.at(heap.objects[value].start), heap.objects[value].shape);
        let Shape::Array { element_type: BYTE_TYPE, element_shift: 0, elements_start } = shape
        else {
            return Err(no_string());
        };
        let bytes = array.bytes(elements_start, array.u32(heap.first_field())? as usize)?;
        let is_utf16 = match string.bytes(usize::from(heap.first_field()) + 4, 1)? {
            [LATIN_1] => false,
            [UTF_16] if bytes.len().is_multiple_of(2) => true,
            _ => return Err(no_string()),
        };
        Ok(Self { hash: string.u32(heap.first_field())?, is_utf16, bytes })
    }

    /// Decoded lossily, because Java allows lone surrogates.
    fn text(&self) -> Cow<'a, str> {
        match self.is_utf16 {
            true => encoding_rs::UTF_16LE.decode_without_bom_handling(self.bytes).0,
            false => encoding_rs::mem::decode_latin1(self.bytes),
        }
    }

    fn fits_its_hash(&self) -> bool {
        let hash = match self.is_utf16 {
            true => java_hash(self.bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes)),
            false => java_hash(self.bytes.iter().copied()),
        };
        self.hash == 0 || self.hash == hash
    }
}
