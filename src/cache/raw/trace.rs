//! Records which bytes the reader follows, so that tests and the fuzzer can damage exactly those.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

/// The name of an object and an offset in it.
type Place = (&'static str, usize);

/// Beyond this an offset is an index into the object rather than a field of it.
const LAST_FIELD: usize = 512;

thread_local! {
    static READS: RefCell<Option<BTreeMap<Place, Vec<Range<usize>>>>> = const { RefCell::new(None) };
}

pub(crate) fn note(what: &'static str, start: usize, bytes: &[u8]) {
    READS.with_borrow_mut(|reads| {
        if let Some(reads) = reads.as_mut().filter(|_| !bytes.is_empty()) {
            let first = bytes.as_ptr().addr();
            let start = match what {
                "ConstantPool" => start.min(72),
                // Past its header, the code region is mostly entries of 48 bytes.
                "code" if start > LAST_FIELD => LAST_FIELD + start % 48,
                _ => start.min(LAST_FIELD),
            };
            reads.entry((what, start)).or_default().push(first..first + bytes.len());
        }
    });
}

/// The ranges of `file` that `read` looks at, grouped by field, so that a rare field is as
/// easy to pick as a common one.
pub(crate) fn followed(file: &[u8], read: impl FnOnce()) -> BTreeMap<Place, Vec<Range<usize>>> {
    READS.set(Some(BTreeMap::new()));
    read();
    let mut reads = READS.take().unwrap_or_default();
    let base = file.as_ptr().addr();
    for range in reads.values_mut().flatten() {
        *range = range.start - base..range.end - base;
    }
    reads
}
