//! Whether a launch will use a cache: a comparison of two values, and nothing else.

mod code;
mod diagnosis;
mod ergonomics;
mod flags;
mod hazards;
mod judge;
mod log_option;
mod options;
mod outcome;
mod paths;
mod problem;
mod profiles;
mod settings;

pub use self::diagnosis::Diagnosis;
pub(crate) use self::diagnosis::cpu_risk;
pub(crate) use self::ergonomics::WideOops;
pub use self::outcome::Outcome;
pub(crate) use self::problem::{Assumption, Cause, NoStart, Which};
pub use self::problem::{Effect, Problem};
