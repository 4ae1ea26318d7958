//! Runs every reader, analysis and printer over an input, for the property tests and the fuzzer.
//!
//! An error is a fine outcome. Only a panic, a hang or a broken invariant is not.

mod analyses;
mod containers;
#[cfg(test)]
mod damage_tests;
mod readers;
#[cfg(test)]
mod schemas;
#[allow(dead_code, unused_imports, reason = "only the behaviour tests use the other forms")]
#[path = "../../tests/stand_in/mod.rs"]
mod stand_in;

pub use self::analyses::{ANALYSES, Case, LOG, RUN, analyse, recording, round_trip};
pub use self::containers::container;
pub use self::readers::{
    File, contents, expectations, followed, header, launch, pass_as_new_build, read, reseal,
    shrink, with_stored_code,
};
