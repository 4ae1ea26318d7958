//! The way from the header to the hash tables.

use std::collections::BTreeSet;

use crate::cache::error::{Decoded, misfit};
use crate::cache::layout::{Body, Field};
use crate::cache::probes::{only, steps};
use crate::cache::raw::{
    Address, END_OF_VTABLES, FIRST_VTABLE_WORD, Header, Memory, Object, Offset, Table, WORD,
    tables_tag,
};

/// The tables lie within so many words of their tag.
const MAX_TABLE_WORD: u16 = 128;
const PAGE_BYTES: u64 = 4096;

pub(crate) fn find(
    file: &[u8],
    header: &Header,
    body: &mut Body,
    found: &mut BTreeSet<String>,
) -> Decoded<()> {
    // Until the base address is known, an address is a distance from it.
    let starts = steps(4, header.size()).flat_map(|at| [1, 8].map(|unit| (Field(at), unit)));
    let streams = starts.filter_map(|(at, unit)| {
        let memory = Memory::new(file, header, Address(0), unit).ok()?;
        let stream = memory
            .object(memory.resolve(Offset(header.number(at, 4).ok()?)), "serialized stream")
            .ok()?;
        Some((
            at,
            Tables {
                vtables: vtables(stream, &memory)?,
                tag: tables_tag(stream).ok()?,
                stream,
                memory,
            },
        ))
    });
    let (at, tables) = only(streams).ok_or_else(|| misfit!(UnclearStream))?;
    (body.header.serialized_data, body.offset_unit) = (at, tables.memory.offset_unit);
    body.vtables.count = tables.vtables.len() as u8;

    let (base_at, base, classes) = tables.classes(header).ok_or_else(|| misfit!(UnclearBase))?;
    (body.header.requested_base_address, body.tables.classes) = (base_at, classes);
    body.tables.training = tables.training(base).ok_or_else(|| misfit!(UnclearDictionary))?;

    let keys = [
        "offset_unit",
        "FileMapHeader.serialized_data",
        "FileMapHeader.requested_base_address",
        "vtables.count",
        "tables",
    ];
    found.extend(keys.map(|key| format!("body.{key}")));
    Ok(())
}

/// The stream is the word -1, eight small sizes, and the offset of each vtable up to a tag.
/// Returns what an object of each kind starts with, less the base address.
fn vtables(stream: Object<'_>, memory: &Memory<'_>) -> Option<Vec<u64>> {
    let mut words = stream
        .rest()
        .as_chunks()
        .0
        .iter()
        .map(|&word| i64::from_le_bytes(word))
        .take(u8::MAX.into());
    let opens = words.next()? == -1
        && words.by_ref().take(FIRST_VTABLE_WORD - 1).all(|size| (1..=1024).contains(&size));
    let offsets = words.take_while(|&word| opens && word != END_OF_VTABLES);
    let vtables: Vec<_> = offsets.map(|offset| memory.resolve(Offset(offset as u64))).collect();
    let are_real = !vtables.is_empty() && vtables.iter().all(|&vtable| memory.holds(vtable));
    are_real.then(|| vtables.iter().map(|vtable| vtable.0 + WORD as u64).collect())
}

struct Tables<'a> {
    memory: Memory<'a>,
    stream: Object<'a>,
    tag: usize,
    vtables: Vec<u64>,
}

impl Tables<'_> {
    /// Each run of four words that reads as a hash table, with its values.
    fn all(&self) -> impl Iterator<Item = (u16, Vec<Address>)> {
        (1..MAX_TABLE_WORD).filter_map(|word| {
            let words = self
                .stream
                .bytes((self.tag + usize::from(word)) * WORD, Table::WORDS * WORD)
                .ok()?;
            let values = Table::from_words(words).ok()?.values(&self.memory).ok()?;
            (!values.is_empty() || words.iter().all(|&byte| byte == 0)).then_some((word, values))
        })
    }

    fn kind_at(&self, object: Address, base: u64) -> Option<usize> {
        let vtable =
            self.memory.peek(object).checked_sub(base).filter(|_| self.memory.holds(object))?;
        self.vtables.iter().position(|&known| known == vtable)
    }

    /// The largest pair of tables whose values start with the offset of an object that has a vtable, and the
    /// first word of the header that makes it so. The second is that of custom loaders.
    fn classes(&self, header: &Header) -> Option<(Field, u64, u16)> {
        let tables =
            self.all().filter(|(_, infos)| !infos.is_empty()).filter_map(|(word, infos)| {
                let class = |&info: &Address| {
                    self.memory.resolve(Offset(self.memory.peek(info) & 0xffff_ffff))
                };
                let mut bases = steps(WORD, header.size())
                    .filter_map(|at| Some((Field(at), header.number(Field(at), WORD).ok()?)));
                let (at, base) = bases.find(|&(_, base)| {
                    base.is_multiple_of(PAGE_BYTES)
                        && infos.iter().all(|info| self.kind_at(class(info), base).is_some())
                })?;
                Some((infos.len(), (at, base, word)))
            });
        // A nested jar gives custom loaders more classes than the built-in ones have.
        let tables: Vec<_> = tables.collect();
        let size_at = |word: u16| {
            tables.iter().find(|(_, found)| found.2 == word).map_or(0, |&(size, _)| size)
        };
        tables
            .iter()
            .max_by_key(|&&(size, (.., word))| size + size_at(word + Table::WORDS as u16))
            .map(|&(_, found)| found)
    }

    /// The only table whose values are objects of exactly two kinds. Without training data, any empty one.
    fn training(&self, base: u64) -> Option<u16> {
        let has_two_kinds = |values: &[Address]| {
            let kinds: Option<BTreeSet<_>> =
                values.iter().map(|&value| self.kind_at(value, base)).collect();
            kinds.is_some_and(|kinds| kinds.len() == 2)
        };
        let mut trained = self.all().filter(|(_, values)| has_two_kinds(values)).peekable();
        let (word, _) = match trained.peek() {
            Some(_) => only(trained)?,
            None => self.all().filter(|(_, values)| values.is_empty()).last()?,
        };
        Some(word)
    }
}
