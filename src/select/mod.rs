//! Which methods Leyden's precompiler would compile ahead of time, at each level.

mod against;
mod comparison;
mod diff;
mod disqualified;
mod error;
mod passes;
mod precompiler_log;
mod rule;
mod score;
mod selection;
mod text;

pub use self::against::Against;
pub(crate) use self::comparison::Comparison;
pub use self::diff::{Change, Diff, Side};
#[cfg(feature = "web")]
pub(crate) use self::diff::{LevelTotals, Production};
pub use self::disqualified::Disqualified;
pub(crate) use self::disqualified::is_disqualified;
pub use self::passes::RuleOutcome;
pub use self::precompiler_log::passes::PrecompilerLog;
#[cfg(any(test, fuzzing))]
pub(crate) use self::rule::RuleFile;
pub(crate) use self::rule::error::BadRule;
#[cfg(feature = "web")]
pub(crate) use self::rule::{BUILT_IN, CodeLevels};
pub(crate) use self::rule::{CURRENT_RULE, OLD_RULE};
pub use self::rule::{CodeLevel, Rule};
pub use self::score::Score;
pub(crate) use self::score::{DisqualifiedInProduction, LeftGroup};
pub use self::selection::{SelectedPass, Selection};
pub(crate) use self::text::exclusions::idle_exclusions;
pub(crate) use self::text::outcome::{NO_STORED_CODE, consequence, history, rule_outcome, the_bug};
pub(crate) use self::text::rules::BuiltInRules;
pub(crate) use self::text::score::{COUNTS_NOT_TIME, spared};
