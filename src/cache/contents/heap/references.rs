//! Which Java object refers to which.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::walk::{Heap, JavaObject, Shape};
use crate::cache::error::{Decoded, misfit};
use crate::cache::layout::{Field, Klass};
use crate::cache::raw::{Address, Object, Objects, WORD};

/// HotSpot's number for the type of a reference.
const REFERENCE_TYPE: u8 = 12;
/// Where a mapped heap without compressed references asks to lie.
const WIDE_BASE: u64 = 0x1000_0000;
/// A compressed reference counts in bytes, or in units of the objects' alignment.
const SHIFTS: [u32; 7] = [0, 3, 4, 5, 6, 7, 8];

/// A position among the heap's objects.
pub(super) type Position = usize;

/// How a reference names its object.
#[derive(Clone, Copy)]
enum Encoding {
    /// By its position, counted from 1.
    Number,
    /// By the address that it would have if the heap were mapped at `base`.
    Address { shift: u32, base: u64 },
}

/// The references of each object, without the null ones.
pub(super) struct References {
    targets: Vec<Position>,
    /// Where each object's references start in `targets`, and where the last one's end.
    starts: Vec<usize>,
}

impl References {
    pub fn of(heap: &Heap<'_>, objects: &Objects<'_>, keys: &Klass) -> Decoded<Self> {
        let width = heap.objects.iter().find_map(|object| match object.shape {
            Shape::Array { element_type: REFERENCE_TYPE, element_shift: 2, .. } => Some(4),
            Shape::Array { element_type: REFERENCE_TYPE, element_shift: 3, .. } => Some(WORD),
            _ => None,
        });
        let width = width.ok_or_else(|| misfit!(UnclearReferences))?;
        let mut slots = Slots { heap, objects, keys, width, runs: HashMap::default() };
        let (mut values, mut starts) = (Vec::new(), vec![0]);
        for object in &heap.objects {
            slots.read(object, &mut values)?;
            starts.push(values.len());
        }
        Ok(Self { targets: decode(heap, width, &values)?, starts })
    }

    pub fn from(&self, object: Position) -> &[Position] {
        &self.targets[self.starts[object]..self.starts[object + 1]]
    }
}

/// The right encoding is the one by which every reference leads to the start of an object.
fn decode(heap: &Heap<'_>, width: usize, values: &[u64]) -> Decoded<Vec<Position>> {
    let base = heap.region.mapping_offset;
    let encodings = match (heap.is_streamed, width) {
        (true, _) => vec![Encoding::Number],
        (false, WORD) => vec![Encoding::Address { shift: 0, base: WIDE_BASE }],
        (false, _) => SHIFTS.map(|shift| Encoding::Address { shift, base }).into(),
    };
    // For each word of the heap: the number of the object that starts there, from 1.
    let mut numbers = vec![0u32; heap.bytes.len().div_ceil(WORD)];
    for (object, number) in heap.objects.iter().zip(1..) {
        numbers[object.start / WORD] = number;
    }
    let position = |encoding, value: u64| {
        let number = match encoding {
            Encoding::Number => value,
            Encoding::Address { shift, base } => {
                let offset = usize::try_from((value << shift).checked_sub(base)?).ok()?;
                u64::from(*numbers.get(offset / WORD).filter(|_| offset.is_multiple_of(WORD))?)
            }
        };
        usize::try_from(number.checked_sub(1)?).ok().filter(|&it| it < heap.objects.len())
    };
    let decode_all = |encoding| values.iter().map(|&value| position(encoding, value)).collect();
    encodings.into_iter().find_map(decode_all).ok_or_else(|| misfit!(UnclearReferences))
}

/// References that lie side by side in an object.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    count: usize,
}

struct Slots<'s, 'a> {
    heap: &'s Heap<'a>,
    objects: &'s Objects<'s>,
    keys: &'s Klass,
    /// The size of a reference, in bytes.
    width: usize,
    runs: HashMap<Address, Vec<Run>>,
}

impl Slots<'_, '_> {
    fn read(&mut self, object: &JavaObject, values: &mut Vec<u64>) -> Decoded<()> {
        let (heap, width, budget) = (self.heap, self.width, &self.objects.budget);
        let bytes = &heap.bytes[object.start..object.end];
        let fields = Object::within(Address(object.start as u64), "heap object", bytes);
        let mut read = |Run { start, count }| {
            // Runs that overlap could otherwise give more references than the heap has room for.
            if values.len() > heap.bytes.len() / width {
                return Err(misfit!(OverBudget));
            }
            let slots = fields.bytes(start, count.saturating_mul(width))?.chunks_exact(width);
            let value = |slot: &[u8]| slot.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
            values.extend(slots.map(value).filter(|&value| value != 0));
            Ok(())
        };
        match object.shape {
            Shape::Array { element_type: REFERENCE_TYPE, elements_start, .. } => {
                let count = fields.u32(heap.first_field())? as usize;
                return read(Run { start: elements_start, count });
            }
            Shape::Array { .. } => return Ok(()),
            Shape::Mirror { statics_start } => {
                let count = fields.u32(heap.mirror_size_field().plus(4))? as usize;
                read(Run { start: statics_start, count })?;
            }
            Shape::Instance { .. } => {}
        }
        let runs = match self.runs.entry(object.class) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(runs_of(self.objects, self.keys, object.class)?),
        };
        budget.decode(runs.len())?;
        runs.iter().copied().try_for_each(read)
    }
}

/// A class lists them after its tables of virtual and interface methods.
fn runs_of(objects: &Objects<'_>, keys: &Klass, class: Address) -> Decoded<Vec<Run>> {
    let class = objects.instance_class(class)?;
    let bytes_of = |length| class.u32(length).map(|words| (words as usize).saturating_mul(WORD));
    let tables = bytes_of(keys.vtable_length)?.saturating_add(bytes_of(keys.itable_length)?);
    let list = class.bytes(
        tables.saturating_add(usize::from(keys.size).next_multiple_of(WORD)),
        bytes_of(keys.oop_map_length)?,
    )?;
    objects.budget.decode(list.len())?;
    let run = |entry| {
        let entry = Object::within(class.address, "OopMapBlock", entry);
        Ok(Run { start: entry.u32(Field(0))? as usize, count: entry.u32(Field(4))? as usize })
    };
    list.chunks_exact(WORD).map(run).collect()
}
