//! Bounds on the work that a file can cause, in proportion to its size.
//!
//! Nothing in the format stops every record from pointing at the same long array or name.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cache::error::{Decoded, misfit};
use crate::training::MAX_REPEATED_FOR_REAL_NAMES;

/// The caches of javac and javadoc need under a quarter of each.
const DECODED_PER_BYTE: u64 = 2;
const MENTIONED_PER_BYTE: u64 = 32;

/// A budget serves one thread, and is atomic only so that another can clone it.
pub(crate) struct Budget {
    size: u64,
    to_decode: AtomicU64,
    to_mention: AtomicU64,
}

impl Budget {
    pub fn for_size(bytes: u64) -> Self {
        Self {
            size: bytes,
            to_decode: AtomicU64::new(bytes * DECODED_PER_BYTE),
            to_mention: AtomicU64::new(bytes * MENTIONED_PER_BYTE + MAX_REPEATED_FOR_REAL_NAMES),
        }
    }

    /// Starts afresh, for work that was given up and must not count against what follows.
    pub fn refill(&self) {
        self.to_decode.store(self.size * DECODED_PER_BYTE, Relaxed);
    }

    /// For bytes that are walked or copied.
    pub fn decode(&self, bytes: usize) -> Decoded<()> {
        spend(&self.to_decode, bytes)
    }

    /// For another use of a shared name, which costs no memory but is printed in full.
    pub fn mention(&self, name: &str) -> Decoded<()> {
        spend(&self.to_mention, name.len())
    }
}

impl Clone for Budget {
    fn clone(&self) -> Self {
        Self::for_size(self.size)
    }
}

fn spend(left: &AtomicU64, bytes: usize) -> Decoded<()> {
    let rest = left.load(Relaxed).checked_sub(bytes as u64).ok_or_else(|| misfit!(OverBudget))?;
    left.store(rest, Relaxed);
    Ok(())
}
