//! The model: what a training run recorded, as plain data without addresses.

mod availability;
mod level;
mod method;
mod order;
mod profile;
mod run;
mod scope;
mod section;

pub use self::availability::Fact;
pub(crate) use self::availability::{OpenFields, Origin, Part};
pub use self::level::Level;
pub(crate) use self::level::LevelSet;
pub use self::method::{Compile, Counts, InlineSize, Method};
pub(crate) use self::method::{CompileId, Dependencies, Traits};
pub(crate) use self::order::{Unsorted, in_order};
pub(crate) use self::profile::Case;
pub(crate) use self::profile::{Branch, Invoke, Switch, Trap, TypeCheck};
pub use self::profile::{Call, Profile, Receiver};
pub use self::run::Training;
pub use self::section::Section;
pub(crate) use self::section::{Records, Sections, Wanted};
