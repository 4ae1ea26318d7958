//! The team's own code: which classes those are, and how much of them training reached.

mod code;
mod patterns;
mod reach;

pub(crate) use self::code::{Basis, OwnCode};
pub(crate) use self::reach::Counts;
pub(crate) use self::reach::Reach;
