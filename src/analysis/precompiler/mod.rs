//! Which methods Leyden's precompiler would compile ahead of time, at each level.

mod against;
mod comparison;
mod disqualified;
mod passes;
mod selection;

pub use self::against::Against;
pub(crate) use self::against::PassAgainst;
pub(crate) use self::comparison::ComparedPass;
pub(crate) use self::comparison::Comparison;
pub use self::disqualified::Disqualified;
pub(crate) use self::disqualified::{Case, is_disqualified};
pub(crate) use self::passes::Bar;
pub use self::passes::RuleOutcome;
pub use self::selection::{SelectedPass, Selection};
