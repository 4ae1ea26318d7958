//! Conditions and ranks in CEL, over the facts of one method.

mod compiled;
mod error;
mod evaluate;
mod listing;
mod parse;
mod type_check;
mod types;
mod variables;

pub(crate) use self::compiled::{Expression, Purpose};
pub(crate) use self::listing::MethodsWithVariables;
pub(crate) use self::variables::Variables;
