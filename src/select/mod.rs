//! Which methods Leyden's precompiler compiles ahead of time, at each level.

mod against;
mod applied;
mod code_size;
mod comparison;
mod diff;
mod disqualified;
mod error;
mod passes;
mod precompiler_log;
mod reordered;
mod rule;
mod score;
mod selection;
mod stored;
mod text;

pub use self::against::Against;
pub(crate) use self::applied::{Applied, Refusal};
pub(crate) use self::comparison::Comparison;
pub use self::diff::{Change, Diff, Side};
#[cfg(feature = "web")]
pub(crate) use self::diff::{LevelTotals, Production};
pub use self::disqualified::Disqualified;
pub(crate) use self::disqualified::is_disqualified;
pub use self::passes::RuleOutcome;
pub use self::precompiler_log::passes::PrecompilerLog;
#[cfg(feature = "web")]
pub(crate) use self::rule::BUILT_IN;
pub use self::rule::Rule;
#[cfg(any(test, fuzzing))]
pub(crate) use self::rule::RuleFile;
pub(crate) use self::rule::error::BadRule;
pub(crate) use self::rule::{CURRENT_RULE, OLD_RULE};
pub use self::score::Score;
pub(crate) use self::score::{Curve, DisqualifiedInProduction, Fates, LeftGroup, Point, TierScore};
pub use self::selection::{SelectedPass, Selection};
pub(crate) use self::text::conditions::why_in_no_pass;
pub(crate) use self::text::exclusions::idle_exclusions;
pub(crate) use self::text::outcome::{consequence, history, rule_outcome, stored_code, the_bug};
pub(crate) use self::text::rules::BuiltInRules;
pub(crate) use self::text::score::spared;
pub(crate) use self::text::seconds::{TimeRow, about_score};
#[cfg(feature = "web")]
pub(crate) use self::text::size::ESTIMATE_MARK;
pub(crate) use self::text::stored::about_precompiler;
