//! The team's own code: which classes those are, and how much of them training reached.

mod code;
mod patterns;
mod reach;
mod text;

pub(crate) use self::code::OwnCode;
pub(crate) use self::reach::{Counts, Reach};
pub(crate) use self::text::{
    HOW_TO_NAME_OWN_CODE, NOT_KNOWN, WITHOUT_JARS, idle_own_code, own_pattern,
};
