//! Whether a layout fits a file.
//!
//! Each field has a probe: an invariant that only the right value satisfies. `table` lists them all.
//! They test a given layout at every read, and inference uses them to search for one.

mod bytecodes;
mod calls;
mod candidates;
mod classes;
mod counters;
mod evidence;
mod methods;
mod outcome;
mod probe;
mod profiles;
mod records;
mod table;
pub(crate) mod verify;
mod walk;

pub(crate) use self::bytecodes::opcodes_fit;
pub(crate) use self::evidence::{Evidence, INTEGER, OBJECT, SAMPLE_SIZES, Sample, steps};
pub(crate) use self::outcome::{Outcome, only};
pub(crate) use self::probe::{Need, Probe};
pub(crate) use self::table::{AFTER_OPCODES, BEFORE_OPCODES, CLASS_PATH, TRAPS, all_probes};
pub(crate) use self::verify::{open_fields, verify};
