//! Which methods Leyden's precompiler would compile ahead of time, at each level.

mod comparison;
mod disqualified;
mod passes;
mod selection;

pub(crate) use self::comparison::ComparedPass;
pub use self::comparison::Comparison;
pub use self::disqualified::Disqualified;
pub(crate) use self::disqualified::is_disqualified;
pub(crate) use self::passes::Bar;
pub use self::passes::RuleOutcome;
pub use self::selection::{SelectedPass, Selection};
