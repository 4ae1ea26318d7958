//! Flight recordings, against a real run.
//! Start it from a folder with the unpacked recordings of `tests/fixtures/store`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| aotscope::exercise::recording(input));
