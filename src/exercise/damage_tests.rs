//! Real caches, damaged exactly where the reader looks.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::analyses::{Case, LOG, require_text};
use crate::cache::raw::trace;
use crate::error::Error;
use crate::exercise;
use crate::select::Rule;
use crate::training::Training;

type Field = (&'static str, usize);

struct Cache {
    bytes: exercise::File,
    followed: Vec<Vec<Range<usize>>>,
}

/// One for each unit of offsets, and a stand-in with stored code.
static CACHES: LazyLock<[Cache; 3]> = LazyLock::new(|| {
    [(25, false), (28, false), (28, true)].map(|(jdk, has_code)| {
        let file = std::fs::File::open(format!("tests/fixtures/jdk{jdk}/planted.aot.gz")).unwrap();
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
        let bytes = Arc::new(if has_code { exercise::with_stored_code(&bytes) } else { bytes });
        let read = |file: &_| {
            drop((exercise::read(file), exercise::header(file), exercise::contents(file, false)))
        };
        Cache { followed: exercise::followed(&bytes, read), bytes }
    })
});

/// The stand-in, to be damaged only in its code region.
static CODE: LazyLock<Cache> = LazyLock::new(|| {
    let bytes = CACHES[2].bytes.clone();
    let mut places = trace::followed(&bytes, || drop(exercise::read(&bytes)));
    places.retain(|(what, _), _| what.starts_with("code"));
    assert!(places.len() > 24);
    Cache { followed: places.into_values().collect(), bytes }
});
static METHODS: LazyLock<usize> = LazyLock::new(|| read(&CODE.bytes).unwrap().methods.len());

#[derive(Debug, Clone)]
enum Damage {
    FlipBit(u8),
    Set(u64),
    Add(i8),
    /// Copies this field from another object: a valid pointer or count in the wrong place.
    FromSibling(Index),
    /// Every object gets this one's value.
    ShareWithAll,
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        (0..64u8).prop_map(Damage::FlipBit),
        prop::sample::select(&[0, 1, 0xffff, 0x7fff_ffff, 0xffff_ffff, 1 << 63, u64::MAX])
            .prop_map(Damage::Set),
        any::<i8>().prop_map(Damage::Add),
        any::<Index>().prop_map(Damage::FromSibling),
        Just(Damage::ShareWithAll),
    ]
}

fn read(bytes: &[u8]) -> Result<Training, Error> {
    exercise::read(&Arc::new(bytes.to_vec()))
}

fn get(bytes: &[u8], word: &Range<usize>) -> u64 {
    bytes[word.clone()].iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn set(bytes: &mut [u8], word: &Range<usize>, value: u64) {
    bytes[word.clone()].copy_from_slice(&value.to_le_bytes()[..word.len()]);
}

fn word_in(range: &Range<usize>, index: Index) -> Range<usize> {
    let start = range.start + 8 * index.index(range.len().div_ceil(8));
    start..range.end.min(start + 8)
}

fn damaged(cache: &Cache, hits: Vec<([Index; 3], Damage)>) -> Vec<u8> {
    let mut bytes = cache.bytes.to_vec();
    for ([field, object, within], damage) in hits {
        let places = field.get(&cache.followed);
        let word = word_in(object.get(places), within);
        let old = get(&bytes, &word);
        let new = match damage {
            Damage::FlipBit(bit) => old ^ 1 << (usize::from(bit) % (8 * word.len())),
            Damage::Set(value) => value,
            Damage::Add(step) => old.wrapping_add_signed(step.into()),
            Damage::FromSibling(sibling) => get(&bytes, &word_in(sibling.get(places), within)),
            Damage::ShareWithAll => {
                places.iter().for_each(|place| set(&mut bytes, &word_in(place, within), old));
                old
            }
        };
        set(&mut bytes, &word, new);
    }
    bytes
}

fn survives(bytes: Vec<u8>) {
    let file = Arc::new(bytes);
    let run = exercise::contents(&file, true).or_else(|_| exercise::read(&file));
    let analysed = run.map(|run| exercise::analyse(Case(&run, Rule::old(), &LOG)));
    for error in [analysed, exercise::header(&file), exercise::contents(&file, false).map(drop)]
        .into_iter()
        .filter_map(Result::err)
    {
        require_text(&error.to_string());
    }
}

fn source_below(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(_) if path.ends_with("exercise") => String::new(),
        Ok(entries) => entries.map(|entry| source_below(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn the_result_of_every_command_is_exercised() {
    survives(CACHES[0].bytes.to_vec());
    let source = source_below(Path::new("src"));
    let names =
        source.split("impl Report for ").skip(1).flat_map(|rest| rest.split(['<', ' ']).next());
    let is_printed = |name| {
        super::analyses::PRINTED
            .with_borrow(|all| all.iter().any(|it| it.split([':', '<']).any(|it| it == name)))
    };
    let mut missed: Vec<_> = names.filter(|&name| !is_printed(name)).collect();
    missed.sort_unstable();
    // `Results` is printed through `Worded`, and `TestedCases` needs files. The others hold nothing from a cache.
    assert_eq!(missed, ["BuiltInRules", "Measurement", "TestedCases", "Worded", "Written"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    /// With its CRCs mended and a version of its own, damage reaches the inference.
    #[test]
    fn inference_gives_a_result_or_an_error(cache in 0..3usize, hits in prop::collection::vec((any::<[Index; 3]>(), damage()), 1..3)) {
        let mut bytes = damaged(&CACHES[cache], hits);
        exercise::pass_as_new_build(&mut bytes);
        survives(bytes);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(25), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_gives_a_result_or_an_error(cache in 0..3usize, hits in prop::collection::vec((any::<[Index; 3]>(), damage()), 1..3)) {
        survives(damaged(&CACHES[cache], hits));
    }

    /// With its CRC mended, damage reaches the invariants of the code region.
    #[test]
    fn damaged_code_never_takes_the_records_with_it(hits in prop::collection::vec((any::<[Index; 3]>(), damage()), 1..3)) {
        let mut bytes = damaged(&CODE, hits);
        exercise::reseal(&mut bytes);
        prop_assert_eq!(read(&bytes).unwrap().methods.len(), *METHODS);
    }

    #[test]
    fn a_cut_file_is_refused(cache in 0..3usize, share in 0.0..1.0f64) {
        let bytes = &CACHES[cache].bytes;
        // The last region is followed by up to a page of padding. Short cuts need many more tries.
        let length = ((bytes.len() - 4096) as f64).powf(share) as usize;
        let error = read(&bytes[..length]).unwrap_err().to_string();
        prop_assert!(error.contains(if length < 4 { "not an AOT cache" } else { "cut short" }), "{length}: {error}");
    }
}

/// JDK 25's cache, and a way to find each use of a field in it.
fn jdk_25() -> (Vec<u8>, impl Fn(Field) -> Vec<Range<usize>>) {
    let bytes = &CACHES[0].bytes;
    let places = trace::followed(bytes, || drop(exercise::read(bytes)));
    (bytes.to_vec(), move |field| places[&field].clone())
}

const BASE_ADDRESS: u64 = 0x8_0000_0000;

/// In this file each of the first two regions is mapped at its file offset.
fn address_of(file_offset: usize) -> u64 {
    BASE_ADDRESS + file_offset as u64
}

#[test]
fn many_records_that_share_one_long_array_are_refused() {
    let (mut bytes, places) = jdk_25();
    let class_record = address_of(places(("KlassTrainingData", 0))[0].start);
    // Nothing reads the archived heap, so the read-only region can grow over it.
    let (used, start) = (24 + 96 + 40..24 + 96 + 48, bytes.len() - 600_000);
    let grown = bytes.len() as u64 - get(&bytes, &(24 + 96 + 24..24 + 96 + 32));
    set(&mut bytes, &used, grown);
    set(&mut bytes, &(start..start + 8), 70_000);
    for element in (start + 8..).step_by(8).take(70_000) {
        set(&mut bytes, &(element..element + 8), class_record);
    }
    let arrays = places(("CompileTrainingData", 40));
    let mut once = bytes.clone();
    set(&mut once, &arrays[0], address_of(start));
    assert!(read(&once).is_ok(), "one use of the array is valid");

    arrays.iter().for_each(|field| set(&mut bytes, field, address_of(start)));
    let error = read(&bytes).unwrap_err().to_string();
    assert!(error.contains("far more data than the file holds"), "{error}");
}

#[test]
fn classes_that_extend_themselves_end_in_an_error() {
    let (mut bytes, places) = jdk_25();
    for field in places(("InstanceKlass", 120)) {
        set(&mut bytes, &field, address_of(field.start - 120));
    }
    let training = read(&bytes).unwrap();
    let overview = crate::page::Overview::of(&training, None, None, &Default::default()).unwrap();
    assert!(overview.findings.unwrap_err().to_string().contains("too tangled"));
}

#[test]
fn a_profile_that_does_not_end_at_its_size_is_refused() {
    let (mut bytes, places) = jdk_25();
    let size = places(("MethodData", 196)).into_iter().find(|size| get(&bytes, size) > 0).unwrap();
    let shorter = get(&bytes, &size) - 8;
    set(&mut bytes, &size, shorter);
    let error = read(&bytes).unwrap_err().to_string();
    assert!(error.contains("do not end at its stated size"), "{error}");
}

#[test]
fn a_mask_that_lost_a_bit_in_a_race_is_no_error() {
    let (mut bytes, places) = jdk_25();
    let whole = read(&bytes).unwrap();
    let has_own_c2_compile =
        |mask: &Range<usize>| bytes[mask.start] == 0b11000 && bytes[mask.start - 4] == 4;
    let mask = places(("MethodTrainingData", 68)).into_iter().find(has_own_c2_compile).unwrap();
    bytes[mask.start] = 0b01000;
    assert!(read(&bytes).unwrap() == whole);
}

#[test]
fn a_file_whose_records_are_all_gone_has_no_training_data() {
    let (mut bytes, places) = jdk_25();
    let dictionary =
        places(("serialized stream", 512)).into_iter().max_by_key(|words| words.start).unwrap();
    bytes[dictionary].fill(0);
    let error = read(&bytes).unwrap_err().to_string();
    assert!(error.contains("the dictionary lists none"), "{error}");

    let vtable = get(&bytes, &places(("MethodTrainingData", 0))[0]).to_le_bytes();
    bytes
        .as_chunks_mut()
        .0
        .iter_mut()
        .filter(|word| **word == vtable)
        .for_each(|word| word.fill(0));
    let error = read(&bytes).unwrap_err().to_string();
    for cause in ["with linked classes", "-Xint", "-XX:-AOTRecordTraining", "-XX:AOTCacheOutput"] {
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_real_cache_comes_back_whole_from_its_snapshot() {
    CACHES.iter().for_each(|cache| exercise::round_trip(&read(&cache.bytes).unwrap()));
}

/// As under `-XX:CompileCommand=inline,*::*`, where C2 never asks for a size.
#[test]
fn a_run_without_any_inline_size_is_no_misfit() {
    let (mut bytes, places) = jdk_25();
    for field in places(("CompileTrainingData", 72)) {
        set(&mut bytes, &field, 0);
    }
    let training = read(&bytes).unwrap();
    assert!(training.methods().iter().all(|method| method.inline_sizes().is_empty()));
}

#[test]
fn objects_that_overlap_are_refused_and_not_counted_twice() {
    let file = &CACHES[0].bytes;
    exercise::contents(file, false).unwrap();
    let sizes = trace::followed(file, || drop(exercise::contents(file, false)))
        [&("ConstMethod", 24)]
        .clone();
    let mut bytes = file.to_vec();
    let longer = get(&bytes, &sizes[100]) + 1;
    set(&mut bytes, &sizes[100], longer);
    let error = exercise::contents(&Arc::new(bytes), false).unwrap_err().to_string();
    assert!(error.contains("damaged") && error.contains("overlaps another object"), "{error}");
}

#[test]
fn the_fuzzers_shortened_caches_can_be_read() {
    for cache in &*CACHES {
        let mut bytes = cache.bytes.clone();
        exercise::shrink(&mut bytes, 12);
        let methods = exercise::read(&bytes).unwrap().methods().len();
        assert!((10..200).contains(&methods), "{methods}");
        exercise::contents(&bytes, false).unwrap();
    }
}

#[test]
fn a_damaged_recording_gives_a_result_or_an_error() {
    for name in ["async-profiler", "jdk25"] {
        let packed = std::fs::File::open(format!("tests/fixtures/store/{name}.jfr.gz")).unwrap();
        let mut whole = Vec::new();
        std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut whole).unwrap();
        let mut random = fastrand::Rng::with_seed(24);
        for _ in 0..150 {
            let mut bytes = whole.clone();
            let at =
                if random.bool() { random.usize(..400) } else { random.usize(..bytes.len() - 9) };
            let length = random.usize(1..9);
            bytes[at..at + length].fill(*random.choice(&[0, 1, 0x7f, 0xff]).unwrap());
            super::analyses::recording(&bytes);
        }
    }
}
