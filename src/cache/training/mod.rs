//! The training data: records of methods, their compiles, counters and profiles.

mod compile;
mod dictionary;
mod flow;
mod method;
mod prefetch;
mod profile;
mod record_format;
mod stored_code;

pub(crate) use self::dictionary::{Population, method_record, read_training};
pub(crate) use self::flow::{Step, pair_with_records, trap_name};
pub(crate) use self::method::counter_value;
pub(crate) use self::profile::{RECOMPILED, SEVERAL_REASONS};
pub(crate) use self::record_format::RecordFormat;
