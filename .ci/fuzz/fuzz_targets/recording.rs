//! Flight recordings, against a real run.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| aotscope::exercise::recording(input));
