//! Bounds on the work that a file can cause, in proportion to its size.
//!
//! Nothing in the format stops every record from pointing at the same long array or name.

use std::cell::Cell;

use crate::error::{Decoded, ensure};
use crate::read::amplification::MAX_REPEATED_FOR_REAL_NAMES;

/// The caches of javac and javadoc need under a quarter of each.
const DECODED_PER_BYTE: u64 = 2;
const MENTIONED_PER_BYTE: u64 = 32;

pub(crate) struct Budget {
    size: u64,
    to_decode: Cell<u64>,
    to_mention: Cell<u64>,
}

impl Budget {
    pub fn for_size(bytes: u64) -> Self {
        Self {
            size: bytes,
            to_decode: Cell::new(bytes * DECODED_PER_BYTE),
            to_mention: Cell::new(bytes * MENTIONED_PER_BYTE + MAX_REPEATED_FOR_REAL_NAMES),
        }
    }

    /// Starts afresh, for work that was given up and must not count against what follows.
    pub fn refill(&self) {
        self.to_decode.set(self.size * DECODED_PER_BYTE);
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

fn spend(left: &Cell<u64>, bytes: usize) -> Decoded<()> {
    ensure!(left.get() >= bytes as u64, OverBudget);
    left.set(left.get() - bytes as u64);
    Ok(())
}
