//! The code region: the real adapters and stubs, and filler for each method.

use std::ops::Range;

use super::file::{CODE, File, PAGE, READ_ONLY, number, pad, set};
use super::{Form, HeaderForm};

pub const OLD_CPU_FEATURES: Range<usize> = 180..196;
const HEADER_BYTES: usize = 296;
const PRELOAD: usize = 5;

/// One method at one level.
#[derive(Debug, Clone)]
pub struct Compiled {
    /// 5 for preload code.
    pub level: usize,
    pub id: usize,
    /// Both are in modified UTF-8: `java.lang.String` and `hashCode()I`.
    pub class: Vec<u8>,
    pub member: Vec<u8>,
    pub bytecode_size: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum EntryForm {
    #[default]
    Bytes48,
    /// During the review.
    Bytes44,
    /// No revision has it: 64 bytes, with the numbers in the opposite order and before the bytes.
    Rearranged,
}

struct Entry {
    /// The kind, the flag for preloading, and the bits.
    marks: [u8; 3],
    id: usize,
    data: Vec<u8>,
    /// The offset and size of the name, the offset of the code, the tier and the compile id.
    numbers: [usize; 5],
}

impl Compiled {
    /// All that it takes in the file.
    pub fn bytes(&self) -> usize {
        self.code_offset() + 400 + 16 * self.bytecode_size
    }

    fn name(&self) -> Vec<u8> {
        [&*self.class, b".", &self.member, b"\0"].concat()
    }

    fn code_offset(&self) -> usize {
        (4 + self.name().len()).next_multiple_of(8)
    }

    fn entry(&self, compile_id: usize) -> Entry {
        let mut data = [&(self.id as u32).to_le_bytes(), &*self.name()].concat();
        pad(&mut data, 8);
        data.resize(self.bytes(), 0xcc);
        let is_preload = self.level == PRELOAD;
        let has_barriers = is_preload && compile_id % 2 == 1;
        Entry {
            marks: [6, is_preload.into(), 2 + u8::from(has_barriers)],
            id: self.id,
            data,
            numbers: [4, self.name().len(), self.code_offset(), self.level.min(4), compile_id],
        }
    }
}

impl EntryForm {
    /// Writes an array of entries, and then their data. Returns where the array starts.
    fn append(self, body: &mut Vec<u8>, entries: &[Entry]) -> usize {
        let (stride, marks_at, numbers_at) = match self {
            Self::Bytes48 => (48, [0, 1, 4], [8, 12, 16, 20, 24, 28, 32, 36]),
            Self::Bytes44 => (44, [0, 1, 3], [4, 8, 12, 16, 20, 24, 28, 32]),
            Self::Rearranged => (64, [48, 50, 51], [36, 32, 24, 20, 16, 12, 8, 0]),
        };
        let start = body.len();
        body.resize((start + stride * entries.len()).next_multiple_of(8), 0);
        for (place, entry) in (start..).step_by(stride).zip(entries) {
            marks_at.iter().zip(entry.marks).for_each(|(at, mark)| body[place + at] = mark);
            let numbers = [entry.id, body.len(), entry.data.len()].into_iter().chain(entry.numbers);
            numbers_at.iter().zip(numbers).for_each(|(at, value)| set(body, place + at, 4, value));
            body.extend(&entry.data);
            pad(body, 8);
        }
        start
    }
}

fn old_entries(old: &[u8]) -> Vec<Entry> {
    let (count, table) = (number(old, 16, 4), number(old, 20, 4));
    let entry = |place: usize| {
        let word = |index: usize| number(old, place + 4 * index, 4);
        Entry {
            marks: [old[place], 0, 2 * old[place + 28]],
            id: word(1),
            data: old[word(2)..][..word(3)].to_vec(),
            numbers: [word(4), word(5), 0, 0, 0],
        }
    };
    (table + 8 * count + 8..).step_by(48).take(count).map(entry).collect()
}

/// The id and the index of each, sorted.
fn by_id(entries: &[Entry]) -> Vec<[u32; 2]> {
    let mut pairs = Vec::from_iter((0..).zip(entries).map(|(index, it)| [it.id as u32, index]));
    pairs.sort();
    pairs
}

pub fn rewrite(file: &mut File, compiled: &[Compiled], form: Form) {
    let (old, is_newest) = (&file.regions[CODE], form.header == HeaderForm::Newest);
    let (mut preload, mut others) = (Vec::new(), old_entries(old));
    for (compile_id, it) in (101..).zip(compiled) {
        if it.level == PRELOAD { &mut preload } else { &mut others }.push(it.entry(compile_id));
    }

    let mut body = vec![0; HEADER_BYTES];
    body.extend(if is_newest { &[] } else { &old[OLD_CPU_FEATURES] });
    let preload_at = form.entry.append(&mut body, &preload);
    let indexes_at = body.len();
    if is_newest {
        body.extend(by_id(&preload).iter().flat_map(|[_, index]| index.to_le_bytes()));
        pad(&mut body, 8);
    }
    let others_at = form.entry.append(&mut body, &others);
    let search_at = body.len();
    body.extend(by_id(&others).concat().into_iter().flat_map(u32::to_le_bytes));
    let strings_at = body.len();
    body.extend(&old[number(old, 12, 4)..number(old, 20, 4)]);
    pad(&mut body, 8);

    let size = body.len();
    let mut words = match is_newest {
        true => vec![3, size, preload.len(), preload_at, indexes_at],
        false => vec![2, size, OLD_CPU_FEATURES.len(), HEADER_BYTES, preload.len(), preload_at],
    };
    words.extend([others.len(), others_at, search_at, number(old, 8, 4), strings_at]);
    // The count of each kind of blob, and the lengths of two tables of addresses.
    words.extend((6..11).map(|word| number(old, 4 * word, 4)).chain([300, 340]));
    words.iter().enumerate().for_each(|(index, &word)| set(&mut body, 4 * index, 4, word));

    let (assertions, collector, oops) = ((168, 108..110), (184, 112..116), (248, 152..164));
    for (at, from) in [assertions, collector, oops] {
        body[at..at + from.len()].copy_from_slice(&old[from]);
    }
    let (page_size, class_base, code_cache) = ((176, PAGE), (264, file.base), (272, 240 << 20));
    for (at, value) in [page_size, class_base, code_cache] {
        set(&mut body, at, 8, value);
    }

    file.mapped_at[CODE] =
        file.mapped_at[READ_ONLY] + file.regions[READ_ONLY].len().next_multiple_of(PAGE);
    let directory = [size, file.base + file.mapped_at[CODE] + 16].map(usize::to_le_bytes).concat();
    file.regions[CODE] = [directory, body].concat();
}
