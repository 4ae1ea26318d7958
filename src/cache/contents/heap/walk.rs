//! Finds where each Java object starts and ends, in a mapped heap or a streamed one.

use foldhash::HashMap;

use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{self, Field};
use crate::cache::raw::{Address, HEAP_REGION, Header, Object, Objects, Region, WORD};

/// The size of an array's header, if object headers are compact.
const COMPACT_ARRAY_HEADER: u64 = 12;
const COMPACT_CLASS_BITS_FROM: u32 = 42;
const COMPACT_CLASS_SHIFT: u32 = 10;
/// Set in the layout helper of a class whose instances differ in size, such as `java.lang.Class`.
const VARIABLE_SIZE: u32 = 1;

/// What the objects of one class look like.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Instance {
        bytes: usize,
    },
    /// A `java.lang.Class`. The static fields of the class that it stands for follow its own.
    Mirror {
        statics_start: usize,
    },
    Array {
        elements_start: usize,
        element_shift: u8,
        element_type: u8,
    },
}

/// A Java object. Its bounds are offsets in the heap's region.
#[derive(Clone, Copy)]
pub(super) struct JavaObject {
    pub start: usize,
    pub end: usize,
    pub class: Address,
    pub shape: Shape,
}

pub(crate) struct Heap<'a> {
    pub(super) region: Region,
    pub(super) bytes: &'a [u8],
    pub(super) is_streamed: bool,
    /// In the order of their offsets.
    pub(super) objects: Vec<JavaObject>,
    is_compact: bool,
    alignment: usize,
    layout_helper: Field,
}

impl<'a> Heap<'a> {
    pub fn walk(
        file: &'a [u8],
        objects: &Objects<'_>,
        header: &Header,
        keys: &layout::Heap,
    ) -> Decoded<Self> {
        let region = *header.regions.get(HEAP_REGION).ok_or_else(|| misfit!(HeapOutsideFile))?;
        let alignment = match header.layout.header.flags.get("ObjectAlignmentInBytes") {
            Some(flag) => header.number(flag.at, flag.size.into())? as usize,
            None => WORD,
        };
        ensure!(alignment.is_power_of_two() && alignment >= WORD, BadAlignment(alignment));
        let streamed = match keys.streamed {
            Some(field) if header.number(field, WORD)? != 0 => Some(field),
            _ => None,
        };
        let mut heap = Self {
            region,
            bytes: region.bytes(file).ok_or_else(|| misfit!(HeapOutsideFile))?,
            is_streamed: streamed.is_some(),
            objects: Vec::new(),
            is_compact: objects.stream.array_header_size == COMPACT_ARRAY_HEADER,
            alignment,
            layout_helper: keys.layout_helper,
        };
        match streamed {
            Some(field) => heap.walk_streamed(objects, header, field)?,
            None => heap.walk_mapped(objects)?,
        }
        Ok(heap)
    }

    /// The objects lie end to end, and fill the region.
    fn walk_mapped(&mut self, objects: &Objects<'_>) -> Decoded<()> {
        let (mut shapes, mut end) = (HashMap::default(), 0);
        while end < self.bytes.len() {
            end = self.add(objects, &mut shapes, end)?;
        }
        Ok(())
    }

    /// A table gives each object's offset. That table and two others follow the objects.
    fn walk_streamed(&mut self, objects: &Objects<'_>, header: &Header, at: Field) -> Decoded<()> {
        let [forwarding, roots, count] =
            [0, 1, 4].map(|word| header.number(at.plus(word * WORD), WORD).map(|it| it as usize));
        let (roots, count) = (roots?, count?);
        let table = self.at(forwarding?).bytes(WORD, count.saturating_mul(WORD))?;
        let (mut shapes, mut end) = (HashMap::default(), 0);
        for &offset in table.as_chunks().0 {
            let start = u64::from_le_bytes(offset) as usize;
            // An object of variable size follows a word that gives it.
            ensure!(start == end || start == end + WORD, HeapGap(start));
            end = self.add(objects, &mut shapes, start)?;
        }
        ensure!(end == roots && end > 0, HeapEnd { end, roots });
        Ok(())
    }

    pub(super) fn at(&self, offset: usize) -> Object<'a> {
        let rest = self.bytes.get(offset..).unwrap_or_default();
        Object::within(Address(offset as u64), "heap object", rest)
    }

    /// The first field after an object's header. In an array, it is the length.
    pub(super) fn first_field(&self) -> Field {
        Field(if self.is_compact { 8 } else { 12 })
    }

    /// In a mirror: the class that it stands for.
    pub(super) fn mirrored_class_field(&self) -> Field {
        Field(if self.is_compact { 8 } else { 16 })
    }

    /// In a mirror: its size in words. The number of its static references follows.
    pub(super) fn mirror_size_field(&self) -> Field {
        Field(if self.is_compact { 28 } else { 32 })
    }

    /// Adds the object that starts at an offset, and returns where it ends.
    fn add(
        &mut self,
        objects: &Objects<'_>,
        shapes: &mut HashMap<Address, Shape>,
        start: usize,
    ) -> Decoded<usize> {
        let object = self.at(start);
        let distance = match self.is_compact {
            true => object.word(Field(0))? >> COMPACT_CLASS_BITS_FROM << COMPACT_CLASS_SHIFT,
            false => object.u32(Field(8))?.into(),
        };
        let class = Address(objects.memory.base.0.wrapping_add(distance));
        let shape = match shapes.get(&class) {
            Some(&shape) => shape,
            None => *shapes.entry(class).or_insert(self.shape_of(objects, class)?),
        };
        let bytes = match shape {
            Shape::Instance { bytes } => bytes as u64,
            Shape::Mirror { .. } => u64::from(object.u32(self.mirror_size_field())?) * WORD as u64,
            Shape::Array { elements_start, element_shift, .. } => {
                let length = u64::from(object.u32(self.first_field())?);
                elements_start as u64 + (length << element_shift)
            }
        };
        let end = start as u64 + bytes.next_multiple_of(self.alignment as u64);
        ensure!(bytes > 0 && end <= self.bytes.len() as u64, PastHeap(object.id(), bytes));
        self.objects.push(JavaObject { start, end: end as usize, class, shape });
        Ok(end as usize)
    }

    fn shape_of(&self, objects: &Objects<'_>, class: Address) -> Decoded<Shape> {
        let class = objects.instance_or_array_class(class)?;
        let helper = class.u32(self.layout_helper)?;
        let bytes = helper as usize & !(WORD - 1);
        Ok(if helper.cast_signed() < 0 {
            let [element_shift, element_type, header_bytes, _] = helper.to_le_bytes();
            let (elements_start, element_shift) = (header_bytes.into(), element_shift.min(16));
            Shape::Array { elements_start, element_shift, element_type }
        } else if helper & VARIABLE_SIZE != 0
            && objects.symbol(class.pointer(objects.layout.class.name)?)? == b"java/lang/Class"
        {
            Shape::Mirror { statics_start: bytes }
        } else {
            Shape::Instance { bytes }
        })
    }
}
