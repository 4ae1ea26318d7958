//! What a rule's code would have spared the compilers of one production run.
//!
//! Production asks for much the same compiles under any rule, and stored code answers some of them.
//! So the log of a stock JDK, which stores none, can score every rule.

mod curve;
mod fates;
mod lost;
mod requests;
mod seconds;
mod tally;

pub(crate) use self::curve::{Curve, Point};
pub(crate) use self::fates::Fates;
pub(crate) use self::lost::{DisqualifiedInProduction, LostMethod};
pub(crate) use self::requests::WhyLeft;
pub use self::tally::Score;
pub(crate) use self::tally::{LeftGroup, TierScore};
