//! Lists of a run's methods, and what to say when a pattern matches none.

mod lists;
mod no_match;
mod text;

pub(crate) use self::lists::{InlineSizes, Methods};
pub(crate) use self::no_match::NoMatch;
pub(crate) use self::text::{
    LEFT_OUT, METHOD_COLUMNS, callee, method_csv, method_table, profiled_count,
};
