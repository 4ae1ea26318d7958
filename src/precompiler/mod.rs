//! Which methods Leyden's precompiler would compile ahead of time, at each level.

mod code_level;
mod comparison;
mod disqualified;
mod pass;
mod rule;
mod selection;

pub use code_level::CodeLevel;
pub(crate) use code_level::CodeLevels;
pub(crate) use comparison::Comparison;
pub(crate) use disqualified::{Disqualified, is_disqualified};
pub use rule::Rule;
#[cfg(test)]
pub(crate) use rule::RuleFile;
pub(crate) use rule::{Bar, CURRENT_RULE, OLD_RULE};
pub(crate) use selection::Selected;
pub use selection::{SelectedPass, Selection};
