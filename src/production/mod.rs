//! What a production run shows in its logs and flight recordings, and the check that they fit a cache.

mod decisions;
mod error;
pub(crate) mod fit;
pub(crate) mod log;
mod method;
pub(crate) mod recording;
mod run;
pub(crate) mod text;
mod times;

pub(crate) use self::decisions::{C2Compile, Decisions, Outcome};
pub(crate) use self::error::BadLog;
pub(crate) use self::log::events::Marker;
pub(crate) use self::log::name::{Name, text_at_end_of};
pub(crate) use self::method::LoggedMethod;
pub(crate) use self::recording::samples::MethodIndex;
pub use self::recording::samples::Recording;
#[cfg(any(test, fuzzing))]
pub(crate) use self::run::FIRST_CLASS;
pub use self::run::ProductionRun;
pub(crate) use self::run::{Fate, LoggedTiers, LoggedTrap};
pub(crate) use self::text::{CUT_LOG, PROFILES_OFF, dropped_lines};
pub(crate) use self::times::{CompileTimes, TimesByTier};
