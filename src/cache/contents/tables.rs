//! Charges what the JVM adds to the objects: tables, the class path, and padding.

use std::cmp::Reverse;

use super::census::Census;
use super::ledger::{Ledger, Owner};
use crate::cache::error::{Decoded, ensure};
use crate::cache::raw::{Address, END_OF_STREAM, Table, WORD};
use crate::cache::requirements::manifest_of;
use crate::training::{ObjectKind, Shared};

const TABLES: Owner = Owner::Shared(Shared::Tables);
/// With compact headers a class starts at a multiple of this.
const CLASS_ALIGNMENT: usize = 1024;

pub(crate) fn charge(ledger: &mut Ledger<'_, '_>, census: &Census<'_>) -> Decoded<()> {
    stream_and_hash_tables(ledger, census)?;
    for (.., location) in census.paths.entries() {
        let (_, bytes) = manifest_of(ledger.objects, &census.keys, location)?;
        ledger.claim(
            location.address,
            ObjectKind::ClassPath,
            Owner::Shared(Shared::ClassPath),
            || Ok(bytes),
        )?;
    }
    class_infos(ledger, census)?;
    let vtables = &ledger.objects.layout.vtables;
    ledger
        .objects
        .scan()
        .of(&vtables.array_klasses)
        .for_each(|class| ledger.claim_padding(class, CLASS_ALIGNMENT));
    census
        .classes
        .iter()
        .for_each(|class| ledger.claim_padding(word_before(class.object.address), CLASS_ALIGNMENT));
    Ok(())
}

fn word_before(address: Address) -> Address {
    Address(address.0.wrapping_sub(WORD as u64))
}

fn stream_and_hash_tables(ledger: &mut Ledger<'_, '_>, census: &Census<'_>) -> Decoded<()> {
    let (memory, stream) = (&ledger.objects.memory, &ledger.objects.stream);
    let words = memory.object(stream.address, "serialized stream")?;
    let table_at = |word: usize| Table::from_words(words.bytes(word * WORD, Table::WORDS * WORD)?);

    let symbols =
        table_at(stream.tables_tag + usize::from(census.keys.symbol_table))?.values(memory)?;
    ensure!(symbols.len() > census.classes.len(), TooFewSymbols);
    for symbol in symbols {
        if ledger.owner_of(symbol, ObjectKind::Symbol).is_none() {
            ledger.claim_symbol(symbol, Owner::Shared(Shared::Symbols))?;
        }
    }

    let mut after_tag = words.rest().as_chunks().0.iter().skip(stream.tables_tag);
    let end = stream.tables_tag
        + after_tag.position(|word| *word == END_OF_STREAM.to_le_bytes()).unwrap_or(0);
    // Which tables there are differs by release and by heap, but each is known by its shape.
    for table in (stream.tables_tag..end).flat_map(table_at) {
        for (address, bytes) in table.arrays(memory).into_iter().flatten() {
            ledger.claim_free(
                address,
                bytes + address.0 as usize % WORD,
                ObjectKind::Tables,
                TABLES,
            );
        }
    }
    ledger.claim_free(stream.address, (end + 1) * WORD, ObjectKind::Tables, TABLES);
    Ok(())
}

/// The word before a class points to its RunTimeClassInfo. Those lie end to end, up to the table that lists them.
fn class_infos(ledger: &mut Ledger<'_, '_>, census: &Census<'_>) -> Decoded<()> {
    let mut infos = Vec::new();
    for (class, owner) in census.classes.iter().zip((0..).map(Owner::Class)) {
        let pointer = word_before(class.object.address);
        ledger.claim(pointer, ObjectKind::ClassInfo, owner, || Ok(WORD))?;
        infos.push((Address(ledger.objects.memory.peek(pointer)), owner));
    }
    infos.sort_unstable_by_key(|&(address, _)| Reverse(address));
    for (address, owner) in infos {
        ledger.claim_free(address, usize::MAX, ObjectKind::ClassInfo, owner);
    }
    Ok(())
}
