//! Cuts a profile's bytes into its records.

use std::io::Cursor;

use binrw::BinRead;

use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{Body, RecordKind};
use crate::cache::raw::{Header, WORD};

#[derive(BinRead)]
#[br(little)]
struct Head {
    #[br(pad_after = 1)]
    tag: u8,
    bci: u16,
    trap_state: u32,
}

pub(crate) struct Record<'a> {
    pub kind: RecordKind,
    pub bci: u16,
    pub trap_state: u32,
    /// As many as its kind needs.
    pub cells: &'a [[u8; WORD]],
}

impl Record<'_> {
    /// The JVM reads a counter as an `int`, and stops at its limits.
    pub fn count(&self, cell: usize) -> u32 {
        self.cells
            .get(cell)
            .map_or(0, |&cell| i64::from_le_bytes(cell).clamp(0, i32::MAX.into()) as u32)
    }
}

/// The sizes of records, which depend on the training run's flags.
pub(crate) struct RecordFormat {
    kinds: [Option<RecordKind>; 256],
    pub receiver_rows: usize,
    ret_rows: usize,
}

impl RecordFormat {
    pub fn new(header: &Header, layout: &Body) -> Decoded<Self> {
        let width = |field| {
            let width = header.number(field, 8)?;
            ensure!(width <= u16::MAX.into(), TooManyRows(width));
            Ok(width as usize)
        };
        let fields = &layout.header;
        Ok(Self::with_rows(
            layout,
            width(fields.type_profile_width)?,
            width(fields.bci_profile_width)?,
        ))
    }

    pub fn with_rows(layout: &Body, receiver_rows: usize, ret_rows: usize) -> Self {
        let mut kinds = [None; 256];
        for (&kind, &tag) in &layout.profiles.tags {
            kinds[usize::from(tag)] = Some(kind);
        }
        Self { kinds, receiver_rows, ret_rows }
    }

    pub fn split<'a>(&self, data: &'a [u8]) -> Decoded<Vec<Record<'a>>> {
        let off_the_end = || misfit!(RecordsOffTheEnd(data.len()));
        let (mut words, []) = data.as_chunks::<WORD>() else {
            return Err(off_the_end());
        };
        let mut records = Vec::new();
        while let Some((head, rest)) = words.split_first() {
            let Head { tag, bci, trap_state } =
                Head::read(&mut Cursor::new(head)).map_err(|_| off_the_end())?;
            let kind = self.kinds[usize::from(tag)].ok_or_else(|| misfit!(UnknownRecord(tag)))?;
            let cells;
            (cells, words) = self
                .cell_count(kind, rest)
                .and_then(|count| rest.split_at_checked(count))
                .ok_or_else(off_the_end)?;
            records.push(Record { kind, bci, trap_state, cells });
        }
        Ok(records)
    }

    fn cell_count(&self, kind: RecordKind, cells: &[[u8; WORD]]) -> Option<usize> {
        let with_rows = 1 + 2 * self.receiver_rows;
        // Some kinds have a cell that says how many more follow it.
        let counted_at = |cell: usize| {
            usize::try_from(u64::from_le_bytes(*cells.get(cell)?)).ok()?.checked_add(cell + 1)
        };
        match kind {
            RecordKind::Bit => Some(0),
            RecordKind::Counter => Some(1),
            RecordKind::Jump | RecordKind::ArrayLoad => Some(2),
            RecordKind::Branch => Some(3),
            RecordKind::ReferenceCompare => Some(5),
            RecordKind::TypeCheck | RecordKind::VirtualCall => Some(with_rows),
            RecordKind::ArrayStore => Some(with_rows + 1),
            RecordKind::Ret => Some(1 + 3 * self.ret_rows),
            RecordKind::Switch => counted_at(0),
            RecordKind::TypedCall => counted_at(1),
            RecordKind::TypedVirtualCall => counted_at(with_rows),
        }
    }
}
