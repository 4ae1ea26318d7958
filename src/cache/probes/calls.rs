//! The invariants of the way from a call's operand, through the pool's cache, back to the pool.

use super::evidence::{Candidates, Evidence, for_some, steps};
use super::outcome::{Outcome, all, any};
use crate::cache::class::{INVOKE_DYNAMIC, METHOD_REFERENCE, Pool};
use crate::cache::layout::Field;

const MAX_ENTRY_BYTES: usize = 64;

/// An object without a vtable, which points back at the pool.
pub(super) fn leads_to_cache(e: &Evidence<'_, '_>, at: Field) -> Outcome {
    all(e.pools(), |pool| {
        let cache = e.objects.memory.object(pool.object.pointer(at)?, "ConstantPoolCache")?;
        Ok(e.objects.kind_at(cache.address).is_none() && cache.points_at(pool.object.address))
    })
}

/// A guess at where the resolved calls of one kind are. It holds if every entry indexes a pool entry with one of the tags.
#[derive(Clone, Copy)]
pub(super) struct Entries {
    array: Field,
    size: Field,
    index: Field,
    tags: &'static [u8],
}

pub(super) fn of_methods(e: &Evidence<'_, '_>) -> Entries {
    let (array, entry) = (e.layout.pool_cache.resolved_method_entries, &e.layout.method_entry);
    Entries { array, size: entry.size, index: entry.cpool_index, tags: METHOD_REFERENCE }
}

pub(super) fn of_indy(e: &Evidence<'_, '_>) -> Entries {
    let (array, entry) = (e.layout.pool_cache.resolved_indy_entries, &e.layout.indy_entry);
    Entries { array, size: entry.size, index: entry.cpool_index, tags: INVOKE_DYNAMIC }
}

impl Entries {
    pub fn is_array(self, e: &Evidence<'_, '_>, array: Field) -> Outcome {
        // A word that is always null would be searched to the end at every size.
        any(e.pools(), |pool| Ok(pool.cache(e.objects)?.nullable(array)?.is_some())).and(|| {
            for_some(self.size, entry_sizes(), |size| Self { array, ..self }.is_size(e, size))
        })
    }

    pub fn is_size(self, e: &Evidence<'_, '_>, size: Field) -> Outcome {
        let places = steps(2, usize::from(size).min(MAX_ENTRY_BYTES));
        for_some(self.index, places, |index| Self { size, ..self }.is_index(e, index))
    }

    /// Only an array of two entries or more shows their size.
    pub fn is_index(self, e: &Evidence<'_, '_>, at: Field) -> Outcome {
        e.objects.budget.refill();
        let entries = |pool: &Pool<'_>| {
            e.objects.entries(
                pool.cache(e.objects)?,
                self.array,
                self.size,
                "array of resolved calls",
            )
        };
        let has_tag = |pool: &Pool<'_>, index: u16| {
            pool.tags.get(usize::from(index)).is_some_and(|tag| self.tags.contains(tag))
        };
        all(e.pools(), |pool| {
            Ok(entries(pool)?.all(|it| it.u16(at).is_ok_and(|index| has_tag(pool, index))))
        })
        .and(|| any(e.pools(), |pool| Ok(entries(pool)?.len() > 1)))
    }
}

pub(super) fn in_entry(_: &Evidence<'_, '_>) -> Candidates {
    steps(2, MAX_ENTRY_BYTES)
}

pub(super) fn entry_sizes() -> Candidates {
    (4..MAX_ENTRY_BYTES as u16 + 1).step_by(4)
}
