//! The one way from what a user names to what an analysis gets.

mod checked;
mod library;
mod named;
mod open;
#[cfg(not(feature = "doctor"))]
mod plain_file;

pub(crate) use self::checked::{Inputs, Run};
pub(crate) use self::named::{Named, Reading};
