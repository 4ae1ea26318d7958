//! The names and constants of the cached classes, which tell whether a class file explains a text.

use crate::cache::error::{Decoded, ensure};
use crate::cache::layout::ContentsTable;
use crate::cache::raw::{Index, Objects, Table, WORD};

pub(super) struct Symbols<'o, 'a> {
    objects: &'o Objects<'a>,
    index: Index<'a>,
}

impl<'o, 'a> Symbols<'o, 'a> {
    pub fn of(objects: &'o Objects<'a>, keys: &ContentsTable) -> Decoded<Self> {
        let stream = objects.memory.object(objects.stream.address, "serialized stream")?;
        let at = (objects.stream.tables_tag + usize::from(keys.symbol_table)) * WORD;
        let table = Table::from_words(stream.bytes(at, Table::WORDS * WORD)?)?;
        let symbols = Self { objects, index: table.index(&objects.memory)? };
        // With another hash function, every constant would pass for a string of the training run.
        ensure!(symbols.holds("java/lang/Object")?, TooFewSymbols);
        Ok(symbols)
    }

    /// Whether it is a constant, or the name of a class, package or member in any of Java's spellings.
    pub fn explain(&self, text: &str) -> Decoded<bool> {
        if text.is_empty() || self.holds(text)? {
            return Ok(true);
        }
        // A lambda's class is named after its host, with a number that differs in each run.
        let class = match text.rsplit_once("/0x") {
            Some((name, number)) if is_address(number) => name.split("$$").next().unwrap_or(name),
            _ => text,
        };
        let internal = class.replace('.', "/");
        Ok(internal != text && self.holds(&internal)?)
    }

    pub fn holds(&self, text: &str) -> Decoded<bool> {
        let wanted = simd_cesu8::mutf8::encode(text);
        let hash = java_hash(wanted.iter().copied());
        for address in self.index.candidates(hash, &self.objects.memory, &self.objects.budget)? {
            if self.objects.symbol(address).is_ok_and(|symbol| *symbol == *wanted) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn is_address(digits: &str) -> bool {
    u64::from_str_radix(digits, 16).is_ok()
}

/// That of `String::hashCode`, which the JVM uses for its symbols too.
pub(super) fn java_hash(units: impl Iterator<Item = impl Into<u32>>) -> u32 {
    units.fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
