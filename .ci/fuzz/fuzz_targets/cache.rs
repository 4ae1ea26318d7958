//! Damages a real cache. Random bytes would never get past the header, so the input is a list of
//! edits to the places that the reader follows.
//! Pass `--no-trace-compares`, and after `--`: `-max_len=67 -len_control=0 -entropic_scale_per_exec_time=1`.

#![no_main]

use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use aotscope::Rule;
use aotscope::exercise::{self, ANALYSES, Case, File, LOG};

static RULE: LazyLock<Rule> = LazyLock::new(|| Rule::built_in("highest-level").unwrap());

/// An input is spent on one reader and one group of analyses, and edits only what that reader follows.
const READERS: [fn(&File, usize); 3] = [
    |file, _| drop(exercise::header(file)),
    |file, group| {
        drop(exercise::read(file).and_then(|run| ANALYSES[group](Case(&run, &RULE, &LOG))))
    },
    |file, group| {
        drop(
            exercise::contents(file, false)
                .and_then(|run| ANALYSES[group](Case(&run, &RULE, &LOG))),
        )
    },
];

/// The reader that walks the whole file. It is several times slower, so it gets fewer inputs.
const CONTENTS: usize = 2;

/// One cache, as one reader gets it.
struct Target {
    bytes: File,
    followed: Vec<Vec<Range<usize>>>,
}

static TARGETS: LazyLock<Mutex<[[Target; READERS.len()]; 3]>> = LazyLock::new(|| {
    let unpack = |packed: &[u8]| {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
        bytes
    };
    let targets = |bytes: Vec<u8>| {
        std::array::from_fn(|reader| {
            let mut bytes = Arc::new(bytes.clone());
            if reader != CONTENTS {
                exercise::shrink(&mut bytes, 8);
            }
            Target { followed: exercise::followed(&bytes, |file| READERS[reader](file, 0)), bytes }
        })
    };
    let jdk_25 = unpack(include_bytes!("../../../tests/fixtures/jdk25/planted.aot.gz"));
    let jdk_28 = unpack(include_bytes!("../../../tests/fixtures/jdk28/planted.aot.gz"));
    Mutex::new([exercise::with_stored_code(&jdk_28), jdk_25, jdk_28].map(targets))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choices, edits)) = input.split_first_chunk::<3>() else { return };
    let [cache, reader, group] = choices.map(usize::from);
    let reader = if reader >= 248 { CONTENTS } else { reader % CONTENTS };
    let group = group % ANALYSES.len();
    let Target { bytes, followed } = &mut TARGETS.lock().unwrap()[cache % 3][reader];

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
    READERS[reader](bytes, group);
    for (at, old) in undo.into_iter().rev() {
        Arc::make_mut(bytes)[at..at + old.len()].copy_from_slice(&old);
    }
});
