//! Damages a real cache. Random bytes would never get past the header, so the input is a list of
//! edits to the places that the reader follows.

#![no_main]

use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use aotscope::{Rule, exercise};

struct Cache {
    bytes: exercise::File,
    followed: Vec<Vec<Range<usize>>>,
}

static CACHES: LazyLock<Mutex<[Cache; 2]>> = LazyLock::new(|| {
    let unpack = |packed: &[u8]| {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
        let mut bytes = Arc::new(bytes);
        exercise::shrink(&mut bytes, 12);
        Cache { followed: exercise::followed(&bytes), bytes }
    };
    Mutex::new([
        unpack(include_bytes!("../../../tests/fixtures/jdk25/planted.aot.gz")),
        unpack(include_bytes!("../../../tests/fixtures/jdk28/planted.aot.gz")),
    ])
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, edits)) = input.split_first() else { return };
    let Cache { bytes, followed } = &mut CACHES.lock().unwrap()[usize::from(choice & 1)];

    let mut undo = Vec::new();
    for &[field, object_low, object_high, within, how, a, b, c] in edits.as_chunks().0 {
        let places = &followed[usize::from(field) % followed.len()];
        let place =
            |low, high| &places[usize::from(u16::from_le_bytes([low, high])) % places.len()];
        let target = place(object_low, object_high);
        let at = target.start + usize::from(within) % target.len();
        let (at, new) = match how % 4 {
            0 => (at, vec![a]),
            1 => (at, vec![bytes[at].wrapping_add(a)]),
            2 => (at, [a, b, c, c, c, c, c, c][..(target.end - at).min(8)].to_vec()),
            _ => (
                target.start,
                bytes[place(a, b).clone()].iter().take(target.len()).copied().collect(),
            ),
        };
        undo.push((at, bytes[at..at + new.len()].to_vec()));
        Arc::make_mut(bytes)[at..at + new.len()].copy_from_slice(&new);
    }
    if choice & 2 != 0 {
        let _ = exercise::contents(bytes);
    } else if let Ok(training) = exercise::read(bytes) {
        exercise::analyse(&training, &Rule::built_in("highest-level").unwrap());
    }
    for (at, old) in undo.into_iter().rev() {
        Arc::make_mut(bytes)[at..at + old.len()].copy_from_slice(&old);
    }
});
