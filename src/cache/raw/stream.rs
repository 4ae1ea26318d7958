//! The serialized stream: the sizes, vtables and tables that the file states about itself.

use std::io::Cursor;

use binrw::BinRead;

use super::memory::{Address, Memory, Object, Offset, WORD};
use super::table::Table;
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Body;

pub(crate) const END_OF_VTABLES: i64 = -2;
pub(crate) const END_OF_STREAM: u64 = 666;
const TABLES_TAG: i64 = -4;
pub(crate) const FIRST_VTABLE_WORD: usize = 9;
/// The tag is some 1,500 words in.
const MAX_WORDS: usize = 1 << 16;

#[derive(BinRead)]
#[br(little, magic = -1i64, import(vtable_count: u8))]
struct Opening {
    method_size: u64,
    const_method_size: u64,
    array_header_size: u64,
    constant_pool_size: u64,
    #[br(pad_after = 24)]
    pool_cache_size: u64,
    #[br(count = vtable_count)]
    vtables: Vec<u64>,
    #[br(magic = -2i64)]
    _end_of_vtables: (),
}

#[derive(Clone)]
pub(crate) struct Stream {
    pub method_size: usize,
    pub const_method_size: usize,
    /// The size of the header of an array in the heap. The array's length comes last in that header.
    pub array_header_size: u64,
    pub pool_cache_size: usize,
    pub constant_pool_size: usize,
    /// The first word of an object of each kind.
    pub vtable_pointers: Vec<Address>,
    /// The classes of the built-in loaders, and those of custom ones.
    pub class_tables: [Table; 2],
    pub training: Table,
    pub address: Address,
    /// The position, in words, of the tag that the hash tables follow.
    pub tables_tag: usize,
}

impl Stream {
    pub fn read(memory: &Memory<'_>, layout: &Body, start: Offset) -> Decoded<Self> {
        let stream = memory.object(memory.resolve(start), "serialized stream")?;
        let count = layout.vtables.count;
        let opening = stream.bytes(0, (FIRST_VTABLE_WORD + usize::from(count) + 1) * WORD)?;
        let opening = Opening::read_args(&mut Cursor::new(opening), (count,))
            .map_err(|_| misfit!(BadOpening(stream.id(), count)))?;
        let struct_size = |size: u64| {
            ensure!(
                (8..=1024).contains(&size) && size.is_multiple_of(8),
                BadStructSize(stream.id(), size)
            );
            Ok(size as usize)
        };

        let tag = tables_tag(stream)?;
        let table = |word: usize| {
            Table::from_words(stream.bytes((tag + word) * WORD, Table::WORDS * WORD)?)
        };
        let classes = usize::from(layout.tables.classes);

        // Each vtable follows a word that gives its length.
        let vtable_pointer =
            |&offset| Address(memory.resolve(Offset(offset)).0.saturating_add(WORD as u64));
        Ok(Self {
            method_size: struct_size(opening.method_size)?,
            pool_cache_size: struct_size(opening.pool_cache_size)?,
            const_method_size: struct_size(opening.const_method_size)?,
            constant_pool_size: struct_size(opening.constant_pool_size)?,
            vtable_pointers: opening.vtables.iter().map(vtable_pointer).collect(),
            class_tables: [table(classes)?, table(classes + Table::WORDS)?],
            training: table(layout.tables.training.into())?,
            array_header_size: opening.array_header_size,
            address: stream.address,
            tables_tag: tag,
        })
    }
}

/// The position, in words, of the tag that the hash tables follow.
pub(crate) fn tables_tag(stream: Object<'_>) -> Decoded<usize> {
    let mut words = stream.rest().as_chunks::<WORD>().0.iter().take(MAX_WORDS);
    let tag = words.position(|word| *word == TABLES_TAG.to_le_bytes());
    tag.ok_or_else(|| misfit!(NoTag(stream.id(), TABLES_TAG)))
}
