//! Follows pointers to HotSpot's objects, checking the kind of each that has one.

use std::sync::{Arc, OnceLock};

use super::budget::Budget;
use super::header::Header;
use super::memory::{Address, Memory, Object, Offset, WORD, non_null};
use super::pointer_map::PointerMap;
use super::stream::Stream;
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{Body, Field, VtableKind};

const VTABLE: Field = Field(0);
pub(crate) const ARRAY_LENGTH: Field = Field(0);
pub(crate) const SYMBOL_LENGTH: Field = Field(4);
pub(crate) const SYMBOL_BODY: usize = 6;

/// What `Objects::scan` found.
pub(crate) struct ByKind(Vec<Vec<Address>>);

impl ByKind {
    pub fn of<'s>(&'s self, kinds: &'s [VtableKind]) -> impl Iterator<Item = Address> + 's {
        kinds.iter().filter_map(|kind| self.0.get(usize::from(kind.0))).flatten().copied()
    }
}

/// Each thread has a clone, with a budget of its own.
#[derive(Clone)]
pub(crate) struct Objects<'a> {
    /// Its own copy, which inference changes as it learns.
    pub layout: Body,
    pub memory: Memory<'a>,
    pub stream: Stream,
    pub budget: Budget,
    pointer_map: PointerMap<'a>,
    scanned: Arc<OnceLock<ByKind>>,
}

impl<'a> Objects<'a> {
    pub fn new(file: &'a [u8], header: &Header, layout: Body) -> Decoded<Self> {
        let base = Address(header.number(layout.header.requested_base_address, 8)?);
        let memory = Memory::new(file, header, base, layout.offset_unit)?;
        let start = Offset(header.number(layout.header.serialized_data, 4)?);
        let stream = Stream::read(&memory, &layout, start)?;
        let budget =
            Budget::for_size(memory.regions.iter().map(|(_, bytes)| bytes.len() as u64).sum());
        let pointer_map = PointerMap::of(file, header);
        Ok(Self { layout, memory, stream, budget, pointer_map, scanned: Arc::default() })
    }

    fn vtable_pointer(&self, kind: VtableKind) -> Option<Address> {
        self.stream.vtable_pointers.get(usize::from(kind.0)).copied()
    }

    pub fn is_a(&self, object: Object<'_>, kind: VtableKind) -> Decoded<bool> {
        Ok(Some(object.pointer(VTABLE)?) == self.vtable_pointer(kind))
    }

    /// The kind of the object at an address, if it has a vtable.
    pub fn kind_at(&self, address: Address) -> Option<VtableKind> {
        let vtable = Address(self.memory.peek(address));
        let kind = self.stream.vtable_pointers.iter().position(|&known| known == vtable)?;
        self.memory.holds(address).then_some(VtableKind(kind as u8))
    }

    /// Whether any object in the file is of this kind, reachable or not.
    pub fn holds_any(&self, kind: VtableKind) -> bool {
        let (_, writable) = self.memory.regions[0];
        let wanted = self.vtable_pointer(kind);
        wanted.is_some_and(|pointer| writable.as_chunks().0.contains(&pointer.0.to_le_bytes()))
    }

    /// The address of each object with a vtable in the writable region, by kind. That is the only
    /// way to the hidden classes, which no table lists.
    pub fn scan(&self) -> &ByKind {
        self.scanned.get_or_init(|| self.find_vtable_pointers())
    }

    fn find_vtable_pointers(&self) -> ByKind {
        let vtables = &self.stream.vtable_pointers;
        let mut found = vec![Vec::new(); vtables.len()];
        let (start, writable) = self.memory.regions[0];
        let range =
            vtables.iter().min().map_or(0, |it| it.0)..=vtables.iter().max().map_or(0, |it| it.0);
        for (index, &word) in (0u64..).zip(writable.as_chunks::<WORD>().0) {
            let word = u64::from_le_bytes(word);
            if range.contains(&word)
                && let Some(kind) = vtables.iter().position(|vtable| vtable.0 == word)
            {
                found[kind].push(Address(start.0.wrapping_add(index * WORD as u64)));
            }
        }
        self.pointer_map.remove_look_alikes(&self.memory, &mut found);
        ByKind(found)
    }

    #[inline]
    fn any_of(
        &self,
        address: Address,
        kinds: &[VtableKind],
        what: &'static str,
    ) -> Decoded<Object<'a>> {
        let object = self.memory.object(address, what)?;
        let vtable = object.nullable(VTABLE)?;
        let matches =
            vtable.is_some() && kinds.iter().any(|&kind| self.vtable_pointer(kind) == vtable);
        ensure!(matches, OtherKind(object.id()));
        Ok(object)
    }

    pub fn method_record(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.method_training_data], "MethodTrainingData")
    }

    pub fn compile_record(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.compile_training_data], "CompileTrainingData")
    }

    pub fn class_record(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.klass_training_data], "KlassTrainingData")
    }

    pub fn method(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.method], "Method")
    }

    pub fn method_data(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.method_data], "MethodData")
    }

    pub fn method_counters(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.method_counters], "MethodCounters")
    }

    pub fn constant_pool(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &[self.layout.vtables.constant_pool], "ConstantPool")
    }

    pub fn instance_class(&self, address: Address) -> Decoded<Object<'a>> {
        self.any_of(address, &self.layout.vtables.instance_klasses, "InstanceKlass")
    }

    pub fn instance_or_array_class(&self, address: Address) -> Decoded<Object<'a>> {
        let array_class = |_| self.any_of(address, &self.layout.vtables.array_klasses, "Klass");
        self.instance_class(address).or_else(array_class)
    }

    /// The elements of the array that a field points to. A null pointer is an empty array.
    #[inline]
    pub fn array(
        &self,
        owner: Object<'_>,
        field: Field,
        element_size: usize,
        what: &'static str,
    ) -> Decoded<&'a [u8]> {
        let Some(address) = owner.nullable(field)? else {
            return Ok(&[]);
        };
        let array = self.memory.object(address, what)?;
        let size = (array.u32(ARRAY_LENGTH)? as usize).saturating_mul(element_size);
        array.bytes(if element_size == 1 { 4 } else { WORD }, size)
    }

    /// The structs of an array, each of `size` bytes.
    pub fn entries(
        &self,
        owner: Object<'_>,
        field: Field,
        size: Field,
        what: &'static str,
    ) -> Decoded<impl ExactSizeIterator<Item = Object<'a>> + use<'a>> {
        ensure!(size.0 >= 2 && !size.is_open(), NoEntrySize(what));
        let bytes = self.array(owner, field, size.into(), what)?;
        self.budget.decode(bytes.len())?;
        let address = owner.nullable(field)?.unwrap_or(Address(0));
        Ok(bytes.chunks_exact(size.into()).map(move |entry| Object::within(address, what, entry)))
    }

    /// An array of pointers, none of them null.
    pub fn pointers(
        &self,
        owner: Object<'a>,
        field: Field,
        what: &'static str,
    ) -> Decoded<impl Iterator<Item = Decoded<Address>> + use<'a>> {
        let words = self.array(owner, field, WORD, what)?;
        self.budget.decode(words.len())?;
        let pointer =
            move |&word| non_null(word).ok_or_else(|| misfit!(NullElement(what, owner.id())));
        Ok(words.as_chunks().0.iter().map(pointer))
    }

    /// In modified UTF-8.
    pub fn symbol(&self, address: Address) -> Decoded<&'a [u8]> {
        let symbol = self.memory.object(address, "Symbol")?;
        let bytes = symbol.bytes(SYMBOL_BODY, symbol.u16(SYMBOL_LENGTH)?.into())?;
        ensure!(!bytes.is_empty(), EmptySymbol(symbol.id()));
        self.budget.decode(bytes.len())?;
        Ok(bytes)
    }
}
