//! Finds the strings that a program cut out of a known text, such as the codes in a list of locales.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::cache::error::{Decoded, misfit};
use crate::cache::raw::Objects;

/// A search for many strings at once, whatever their case.
pub(super) struct Pieces(AhoCorasick);

impl Pieces {
    pub fn new<'t>(strings: impl Iterator<Item = &'t str>) -> Decoded<Self> {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
        // Nearly every byte of a text ends in one of the first few states.
        builder.dense_depth(4);
        builder.build(strings).map(Self).map_err(|_| misfit!(OverBudget))
    }

    /// Calls `found` with the position of each string that is one or more whole words of the text.
    pub fn find_in(
        &self,
        text: &[u8],
        objects: &Objects<'_>,
        mut found: impl FnMut(usize),
    ) -> Decoded<()> {
        let is_in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let splits_word = |at: usize| is_in_word(at) && is_in_word(at.wrapping_sub(1));
        for piece in self.0.find_overlapping_iter(text) {
            objects.budget.decode(1)?;
            if !splits_word(piece.start()) && !splits_word(piece.end()) {
                found(piece.pattern().as_usize());
            }
        }
        Ok(())
    }
}
