//! Shares work among threads, where there can be any.

use std::sync::OnceLock;
use std::{panic, thread};

/// Starts `shared` on up to `helpers` new threads, runs `own`, and then runs `shared` too.
///
/// `shared` takes work until none is left, so the result is the same if no thread can be made.
pub(crate) fn with_helpers<A, B: Send>(
    helpers: usize,
    own: impl FnOnce() -> A,
    shared: impl Fn() -> B + Sync,
) -> (A, Vec<B>) {
    // The record of followed bytes sees only one thread.
    let helpers = if cfg!(any(test, fuzzing)) { 0 } else { helpers };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..helpers)
            .map_while(|_| thread::Builder::new().spawn_scoped(scope, &shared).ok())
            .collect();
        let (own, own_share) = (own(), shared());
        let shares = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        (own, shares.chain([own_share]).collect())
    })
}

/// Runs `other` on a new thread meanwhile, or else after `own`.
pub(crate) fn side_by_side<A, B: Send + Sync>(
    own: impl FnOnce() -> A,
    other: impl Fn() -> B + Sync,
) -> (A, B) {
    let result = OnceLock::new();
    let (own, _) = with_helpers(1, own, || _ = result.get_or_init(&other));
    (own, result.into_inner().expect("each thread ran it or waited for it"))
}
