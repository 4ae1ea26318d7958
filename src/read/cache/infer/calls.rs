//! The way from a call's operand, through the pool's cache, back to the pool.

use super::evidence::Evidence;
use super::methods::in_pool;
use super::probe::*;
use crate::read::cache::error::Result;
use crate::read::cache::layout::{Field, ResolvedEntry};
use crate::read::cache::memory::{Object, WORD};
use crate::read::cache::pool::{INVOKE_DYNAMIC, METHOD_REFERENCE, Pool};

const MAX_ENTRY_BYTES: usize = 64;

pub(super) const PROBES: &[Probe] = &[
    // An object without a vtable, which points back at the pool.
    probe!("ConstantPool.cache", pool.cache, PROFILES, in_pool, |e, at| {
        all(e.pools(), |pool| {
            let cache = e.objects.memory.object(pool.pointer(at)?, "ConstantPoolCache")?;
            Ok(e.objects.kind_at(cache.address).is_none() && e.points_at(cache, pool.address))
        })
    }),
    // Arrays whose entries, at some size and place, all index a pool entry of the right tag.
    probe!(
        "ConstantPoolCache.resolved_method_entries",
        pool_cache.resolved_method_entries,
        PROFILES,
        in_cache,
        |e, at| { Entries { array: at, ..Entries::of_methods(e) }.fit_at_some_size(e) }
    ),
    probe!("ResolvedMethodEntry.size", method_entry.size, PROFILES, entry_sizes, |e, size| {
        Entries { size, ..Entries::of_methods(e) }.fit_at_some_place(e)
    }),
    probe!(
        "ResolvedMethodEntry.cpool_index",
        method_entry.cpool_index,
        PROFILES,
        |_| steps(2, MAX_ENTRY_BYTES),
        |e, index| { Entries { index, ..Entries::of_methods(e) }.fit(e) }
    ),
    probe!(
        "ConstantPoolCache.resolved_indy_entries",
        pool_cache.resolved_indy_entries,
        PROFILES,
        in_cache,
        |e, at| { Entries { array: at, ..Entries::of_indy(e) }.fit_at_some_size(e) }
    ),
    probe!("ResolvedIndyEntry.size", indy_entry.size, PROFILES, entry_sizes, |e, size| {
        Entries { size, ..Entries::of_indy(e) }.fit_at_some_place(e)
    }),
    probe!(
        "ResolvedIndyEntry.cpool_index",
        indy_entry.cpool_index,
        PROFILES,
        |_| steps(2, MAX_ENTRY_BYTES),
        |e, index| { Entries { index, ..Entries::of_indy(e) }.fit(e) }
    ),
];

/// A guess at where the resolved calls of one kind are.
#[derive(Clone, Copy)]
struct Entries {
    array: Field,
    size: Field,
    index: Field,
    tags: &'static [u8],
}

impl Entries {
    fn new(array: Field, entry: &ResolvedEntry, tags: &'static [u8]) -> Self {
        Self { array, size: entry.size, index: entry.cpool_index, tags }
    }

    fn of_methods(e: &Evidence<'_, '_>) -> Self {
        Self::new(
            e.layout.pool_cache.resolved_method_entries,
            &e.layout.method_entry,
            METHOD_REFERENCE,
        )
    }

    fn of_indy(e: &Evidence<'_, '_>) -> Self {
        Self::new(e.layout.pool_cache.resolved_indy_entries, &e.layout.indy_entry, INVOKE_DYNAMIC)
    }

    fn fit_at_some_size(self, e: &Evidence<'_, '_>) -> bool {
        // A word that is always null would be searched to the end at every size.
        any(e.distinct_pools(), |pool| Ok(cache_of(e, pool)?.nullable(self.array)?.is_some()))
            && for_some(self.size, entry_sizes(e), |size| {
                Self { size, ..self }.fit_at_some_place(e)
            })
    }

    fn fit_at_some_place(self, e: &Evidence<'_, '_>) -> bool {
        for_some(self.index, steps(2, usize::from(self.size).min(MAX_ENTRY_BYTES)), |index| {
            Self { index, ..self }.fit(e)
        })
    }

    /// Only an array of two entries or more shows their size.
    fn fit(self, e: &Evidence<'_, '_>) -> bool {
        e.objects.budget.refill();
        let entries = |pool| {
            e.objects.entries(cache_of(e, pool)?, self.array, self.size, "array of resolved calls")
        };
        let has_tag = |pool: &Pool<'_>, index: u16| {
            pool.tags.get(usize::from(index)).is_some_and(|tag| self.tags.contains(tag))
        };
        all(e.distinct_pools(), |pool| {
            Ok(entries(pool)?.all(|it| it.u16(self.index).is_ok_and(|index| has_tag(pool, index))))
        }) && any(e.distinct_pools(), |pool| Ok(entries(pool)?.len() > 1))
    }
}

fn cache_of<'a>(e: &Evidence<'_, 'a>, pool: &Pool<'a>) -> Result<Object<'a>> {
    e.objects.memory.object(pool.object.pointer(e.layout.pool.cache)?, "ConstantPoolCache")
}

fn in_cache(e: &Evidence<'_, '_>) -> Candidates {
    steps(WORD, e.objects.stream.pool_cache_size)
}

fn entry_sizes(_: &Evidence<'_, '_>) -> Candidates {
    (4..MAX_ENTRY_BYTES as u16 + 1).step_by(4)
}
