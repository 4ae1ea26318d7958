//! Reads the files that HotSpot writes. The only part of the crate that knows an offset.

mod budget;
mod bytecode;
mod class_path;
mod classes;
mod compile;
mod declaration;
mod dictionary;
mod error;
mod flow;
mod header;
mod info;
mod layout;
mod lines;
mod memory;
mod method;
mod names;
mod objects;
mod pool;
mod prefetch;
mod profile;
mod records;
mod stream;
mod table;
#[cfg(any(test, fuzzing))]
pub(crate) mod trace;

pub(crate) use error::{ArchiveError, Untrained};
pub(crate) use header::{FileKind, Header};
pub(crate) use info::{FlagValue, Info, describe};
pub(crate) use layout::Layout;

use self::error::{Misfit, misfit};
use self::layout::Body;
use self::memory::{Address, Memory};
use self::objects::Objects;
use crate::model::training::{Sections, Training};

pub(crate) fn read_training(
    file: &[u8],
    header: &Header<'_>,
    sections: &Sections,
) -> Result<Training, ArchiveError> {
    header.require_whole(file)?;
    let untrained = |why| Err(ArchiveError::Untrained(why));
    if header.kind == FileKind::DynamicArchive {
        return untrained(Untrained::Dynamic);
    }
    let Some(body) = &header.layout.body else {
        return untrained(Untrained::OldJdk(header.jvm.clone()));
    };
    match objects(file, header, body)
        .and_then(|objects| dictionary::read(&objects, header, sections))
    {
        Ok(Some(training)) => Ok(training),
        Ok(None) => untrained(Untrained::EmptyDictionary(header.kind)),
        Err(cause) => Err(header.does_not_fit(cause)),
    }
}

fn objects<'a>(
    file: &'a [u8],
    header: &Header<'_>,
    layout: &'a Body,
) -> Result<Objects<'a>, Misfit> {
    let base = header.number(layout.header.requested_base_address, 8)?;
    let region = |index: usize| {
        let region = header.regions.get(index)?;
        Some((Address(base.checked_add(region.mapping_offset)?), region.bytes(file)?))
    };
    let (Some(writable), Some(read_only)) = (region(0), region(1)) else {
        return Err(misfit!("the first two regions have no place at the base address {base:#x}"));
    };
    let memory = Memory {
        base: Address(base),
        offset_unit: layout.offset_unit,
        regions: [writable, read_only],
    };
    Objects::new(memory, header, layout)
}
