//! The fields that tell what an entry holds.

use std::ops::Range;

use super::entries::{Arrays, the_only};
use super::region::CodeRegion;
use crate::cache::error::{Decoded, ensure, misfit};

const METHOD: u8 = 6;
/// The other kinds of entry, in the order of their counts in the header.
const BLOBS: [(u8, &str); 5] = [
    (1, "adapters"),
    (2, "shared blobs"),
    (5, "stub-generator blobs"),
    (3, "C1 blobs"),
    (4, "C2 blobs"),
];
/// In a method's data, its id comes first.
pub(super) const NAME_OFFSET: usize = 4;
const C2: usize = 4;

/// Where one region has its entries, and each entry its fields.
#[derive(Debug, Clone)]
pub(crate) struct Shape {
    pub arrays: Arrays,
    pub kind: usize,
    /// `None` if no method is stored.
    pub level: Option<usize>,
    /// The byte whose lowest bit marks code with barriers. `None` if the entries do not show it.
    pub barriers: Option<usize>,
    /// How many entries of each kind are no methods.
    pub blobs: [(&'static str, usize); BLOBS.len()],
    /// Where the entry of each method starts, those for preloading first.
    pub methods: Vec<usize>,
}

impl Shape {
    pub fn find(region: CodeRegion<'_>) -> Decoded<Self> {
        let (arrays, head) = (Arrays::find(region)?, region.head());
        let Arrays { preload, others, .. } = arrays;
        let byte = |entry: usize, at: usize| region.bytes(entry + at, 1).map_or(0, |it| it[0]);

        let blobs_by = |at| {
            let count = |kind| others.all().filter(|&it| byte(it, at) == kind).count();
            BLOBS.map(|(kind, name)| (name, count(kind)))
        };
        let is_kind = |&at: &usize| {
            others.all().all(|it| (1..=METHOD).contains(&byte(it, at)))
                && preload.all().all(|it| byte(it, at) == METHOD)
                && head.array_windows().any(|it| *it == blobs_by(at).map(|(_, count)| count))
        };
        let kind = the_only("an entry's kind", (0..others.stride).filter(is_kind))?;
        let not_preloaded = others.all().filter(|&it| byte(it, kind) == METHOD);
        let methods = Vec::from_iter(preload.all().chain(not_preloaded));
        let mut shape =
            Self { arrays, kind, level: None, barriers: None, blobs: blobs_by(kind), methods };
        if !shape.methods.is_empty() {
            shape.level = Some(shape.find_level(region)?);
        }

        // The flag for preloading and the bit for barriers are both set in no other entry.
        let is_in_word = |at: usize, word: usize| (word..word + 4).contains(&at);
        let numbers = [arrays.id, arrays.offset, arrays.size].into_iter().chain(shape.level);
        let mut marks = Vec::from_iter((0..others.stride).filter(|&at| {
            !numbers.clone().any(|word| is_in_word(at, word))
                && others.all().all(|it| byte(it, at) & 1 == 0)
                && preload.all().any(|it| byte(it, at) & 1 == 1)
        }));
        let is_flag = |&at: &usize| {
            preload.all().all(|it| byte(it, at) == 1) && others.all().all(|it| byte(it, at) == 0)
        };
        match marks.iter().position(is_flag) {
            Some(flag) => _ = marks.remove(flag),
            None => {
                ensure!(preload.count == 0, NoValueFits("an entry's flag for preloading"));
            }
        }
        // A byte of some number can pass too, so only the bytes beside the kind are taken.
        let beside_kind = marks.into_iter().filter(|at| shape.beside_kind().contains(at));
        shape.barriers = the_only("the bit for barriers", beside_kind).ok();
        Ok(shape)
    }

    /// The bytes that hold the flags and the bits.
    fn beside_kind(&self) -> Range<usize> {
        self.kind..self.kind + 5
    }

    /// A level is a tier, and C2's for preload code. The offset of the name is always 4, and so passes too.
    /// The training records have no say, or code that breaks the rule would be misread.
    fn find_level(&self, region: CodeRegion<'_>) -> Decoded<usize> {
        let Arrays { preload, others, .. } = self.arrays;
        let value = |entry: usize, at: usize| region.number(entry + at).unwrap_or(0);
        let mut levels = Vec::from_iter(others.words().filter(|&at| {
            !self.beside_kind().contains(&at)
                && self.methods.iter().all(|&it| (1..=C2).contains(&value(it, at)))
                && preload.all().all(|it| value(it, at) == C2)
        }));
        let is_name_offset =
            |&at: &usize| self.methods.iter().all(|&it| value(it, at) == NAME_OFFSET);
        let name_offset = levels.iter().position(is_name_offset);
        levels.remove(name_offset.ok_or_else(|| misfit!(NoValueFits("the offset of a name")))?);
        the_only("an entry's level", levels.into_iter())
    }
}
