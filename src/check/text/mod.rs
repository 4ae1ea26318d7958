//! The results of `check`.

mod junit;
mod no_text;
mod results;
mod sentences;
pub(crate) mod starter;

pub(crate) use self::results::Worded;
