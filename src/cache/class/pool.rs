//! A class's constant pool, which holds the names of its methods and of those that they call.

use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{Field, ResolvedEntry};
use crate::cache::raw::{Address, Object, Objects, WORD};

pub(crate) const UTF8: &[u8] = &[1];
/// Resolved, unresolved, and failed to resolve.
const CLASS: &[u8] = &[7, 100, 103];
pub(crate) const METHOD_REFERENCE: &[u8] = &[10, 11];
const NAME_AND_TYPE: &[u8] = &[12];
pub(crate) const INVOKE_DYNAMIC: &[u8] = &[18];

/// The symbols of a method's name and descriptor. Equal symbols have one address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct NameAndType {
    pub name: Address,
    pub descriptor: Address,
}

/// The symbols that a call instruction names. An `invokedynamic` names no class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reference {
    pub class: Option<Address>,
    pub member: NameAndType,
}

#[derive(Clone, Copy)]
pub(crate) struct Pool<'a> {
    pub object: Object<'a>,
    pub tags: &'a [u8],
    entries_start: usize,
}

impl<'a> Pool<'a> {
    #[inline]
    pub fn at(objects: &Objects<'a>, address: Address) -> Decoded<Self> {
        let object = objects.constant_pool(address)?;
        let tags = objects.array(object, objects.layout.pool.tags, 1, "tag array")?;
        Ok(Self { object, tags, entries_start: objects.stream.constant_pool_size })
    }

    pub fn holder(&self, objects: &Objects<'_>) -> Decoded<Address> {
        self.object.pointer(objects.layout.pool.pool_holder)
    }

    pub fn cache<'o>(&self, objects: &Objects<'o>) -> Decoded<Object<'o>> {
        objects.memory.object(self.object.pointer(objects.layout.pool.cache)?, "ConstantPoolCache")
    }

    #[inline]
    fn entry(&self, index: u16, tags: &[u8]) -> Decoded<u64> {
        let has_tag = self.tags.get(usize::from(index)).is_some_and(|tag| tags.contains(tag));
        ensure!(has_tag, OtherTag { pool: self.object.id(), index, tag: tags[0] });
        let mut word = [0; WORD];
        word.copy_from_slice(
            self.object.bytes(self.entries_start + usize::from(index) * WORD, WORD)?,
        );
        Ok(u64::from_le_bytes(word))
    }

    /// The two indices that an entry packs, low half first.
    fn pair(&self, index: u16, tags: &[u8]) -> Decoded<(u16, u16)> {
        self.entry(index, tags).map(|entry| (entry as u16, (entry >> 16) as u16))
    }

    pub fn symbol(&self, index: u16) -> Decoded<Address> {
        self.entry(index, UTF8).map(Address)
    }

    pub fn name_and_type(&self, (name, descriptor): (u16, u16)) -> Decoded<NameAndType> {
        Ok(NameAndType { name: self.symbol(name)?, descriptor: self.symbol(descriptor)? })
    }

    /// What the operand of an `invokedynamic` refers to.
    pub fn dynamic_call(&self, objects: &Objects<'a>, operand: u16) -> Decoded<Reference> {
        let entries = objects.layout.pool_cache.resolved_indy_entries;
        let index = self.pool_index(objects, entries, &objects.layout.indy_entry, operand)?;
        let (_, member) = self.pair(index, INVOKE_DYNAMIC)?;
        Ok(Reference {
            class: None,
            member: self.name_and_type(self.pair(member, NAME_AND_TYPE)?)?,
        })
    }

    /// What the operand of any other call refers to.
    pub fn call(&self, objects: &Objects<'a>, operand: u16) -> Decoded<Reference> {
        let entries = objects.layout.pool_cache.resolved_method_entries;
        let index = self.pool_index(objects, entries, &objects.layout.method_entry, operand)?;
        let (class, member) = self.pair(index, METHOD_REFERENCE)?;
        let (_, class_name) = self.pair(class, CLASS)?;
        let member = self.name_and_type(self.pair(member, NAME_AND_TYPE)?)?;
        Ok(Reference { class: Some(self.symbol(class_name)?), member })
    }

    /// Linking rewrites an operand into an index of the pool's cache, which leads back to the pool.
    fn pool_index(
        &self,
        objects: &Objects<'a>,
        entries: Field,
        entry: &ResolvedEntry,
        operand: u16,
    ) -> Decoded<u16> {
        let cache = self.cache(objects)?;
        let entries =
            objects.array(cache, entries, entry.size.into(), "array of resolved calls")?;
        let at = usize::from(operand) * usize::from(entry.size) + usize::from(entry.cpool_index);
        let index = entries.get(at..).and_then(<[u8]>::first_chunk);
        let index = index.ok_or_else(|| misfit!(NoCall(cache.id(), operand)))?;
        Ok(u16::from_le_bytes(*index))
    }
}
