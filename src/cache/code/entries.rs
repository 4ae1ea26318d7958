//! An array of entries, and the two arrays that the header leads to.

use std::collections::BTreeSet;

use super::region::{CodeRegion, MAX_HEADER_BYTES};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::raw::WORD;

const STRIDES: std::ops::RangeInclusive<usize> = 24..=128;

/// Each entry describes one piece of code. The data of all of them follows the array, without gaps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Entries {
    pub start: usize,
    pub count: usize,
    pub stride: usize,
}

/// The two arrays, and the fields of an entry that tie them to the rest of the region.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arrays {
    pub preload: Entries,
    pub others: Entries,
    pub id: usize,
    pub offset: usize,
    pub size: usize,
}

/// The one value that fits a field. `what` names the field in the error.
pub(super) fn the_only<T>(what: &'static str, mut values: impl Iterator<Item = T>) -> Decoded<T> {
    let value = values.next().ok_or_else(|| misfit!(NoValueFits(what)))?;
    values.next().map_or(Ok(value), |_| Err(misfit!(SeveralValuesFit(what))))
}

impl Entries {
    /// Where each entry starts.
    pub fn all(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.count).map(move |index| self.start + index * self.stride)
    }

    /// Where in an entry a field of four bytes could be.
    pub fn words(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.stride).step_by(4)
    }

    /// Where the last entry's data ends, if the data of each starts where that of the one before ends.
    fn end_of_data(self, region: CodeRegion<'_>, offset: usize, size: usize) -> Option<usize> {
        let after =
            |start: usize, bytes: usize| start.checked_add(bytes)?.checked_next_multiple_of(WORD);
        let first = after(self.start, self.count.checked_mul(self.stride)?)?;
        self.all().try_fold(first, |start, entry| {
            let size = region.number(entry.checked_add(size)?).filter(|&it| it > 0)?;
            after(start, size).filter(|_| region.number(entry + offset) == Some(start))
        })
    }
}

impl Arrays {
    pub fn find(region: CodeRegion<'_>) -> Decoded<Self> {
        let head = BTreeSet::from_iter(region.head().into_iter().skip(2));
        let pairs = || head.iter().flat_map(|&a| head.iter().map(move |&b| (a, b)));

        let searches = pairs().filter_map(|(start, count)| {
            let end = start.checked_add(count.checked_mul(WORD)?)?;
            let ids =
                (count > 0 && head.contains(&end)).then(|| ids_by_index(region, start, count));
            Some((start, ids??))
        });
        let (search, ids) = the_only("the search table", searches)?;

        let starts = head.iter().copied().filter(|&start| start < search);
        let arrays = starts.flat_map(|start| {
            let count = ids.len();
            STRIDES.step_by(4).map(move |stride| Entries { start, count, stride })
        });
        let has_ids = |&(entries, at): &(Entries, usize)| {
            entries.all().zip(&ids).all(|(entry, &id)| region.number(entry + at) == Some(id))
        };
        let with_id = arrays.flat_map(|it| it.words().map(move |at| (it, at))).filter(has_ids);
        let with_id = Vec::from_iter(with_id);
        ensure!(!with_id.is_empty(), NoValueFits("the entries and their id"));

        // What lies just before the entries passes for their start too, until their data is followed.
        let chains = with_id.into_iter().flat_map(|(it, id)| {
            let fields = it.words().flat_map(move |a| it.words().map(move |b| (it, id, a, b)));
            fields.filter(move |&(.., a, b)| it.end_of_data(region, a, b) == Some(search))
        });
        let (others, id, offset, size) = the_only("an entry's offset and size", chains)?;

        // One revision has a table of their indexes between the preload data and the other entries.
        let leads_to_others = |it: &Entries| {
            let gap =
                it.end_of_data(region, offset, size).and_then(|it| others.start.checked_sub(it));
            gap.is_some_and(|gap| gap == 0 || gap == (4 * it.count).next_multiple_of(WORD))
        };
        let filled = pairs().map(|(start, count)| Entries { start, count, ..others });
        let filled = filled.filter(|it| it.count > 0 && it.start < others.start);
        let preload = filled.filter(leads_to_others).chain([Entries { count: 0, ..others }]);
        // Only the header may come before it. So entries that do not fit are never taken for none.
        let preload = preload.filter(|it| it.start <= MAX_HEADER_BYTES);
        Ok(Self { preload: the_only("the preload entries", preload)?, others, id, offset, size })
    }
}

/// A search table has an id and an index for each entry, sorted by id.
fn ids_by_index(region: CodeRegion<'_>, start: usize, count: usize) -> Option<Vec<usize>> {
    let (pairs, _) = region.bytes(start, count * WORD)?.as_chunks();
    let pairs = pairs.iter().map(|&pair| u64::from_le_bytes(pair));
    let pairs = pairs.map(|pair| (pair as u32 as usize, (pair >> 32) as usize));
    if !pairs.clone().is_sorted_by_key(|(id, _)| id) || pairs.clone().any(|(_, at)| at >= count) {
        return None;
    }
    let mut ids = vec![None; count];
    pairs.for_each(|(id, index)| ids[index] = Some(id));
    ids.into_iter().collect()
}
