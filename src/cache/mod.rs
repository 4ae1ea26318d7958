//! Reads the files that HotSpot writes. The only part of the crate that knows an offset.
//!
//! Each folder knows only those before it: `layout`, `raw`, `class`, `code`, `training`, `requirements`,
//! `contents`, `probes`, `infer` and `handle`. docs/architecture.md says what goes where.

mod class;
mod code;
mod contents;
mod error;
mod handle;
mod infer;
mod layout;
mod model;
mod probes;
pub(crate) mod raw;
mod requirements;
pub(crate) mod text;
mod training;

pub use self::handle::Cache;
pub(crate) use self::handle::Content;
pub(crate) use self::handle::input::Input;
#[cfg(any(test, fuzzing))]
pub(crate) use self::handle::likeliest_header;
pub use self::layout::Layout;
pub(crate) use self::model::code::{Assertions, CodeNeeds, CodeSettings, Collector, Cpu};
pub(crate) use self::model::file::FlagValue;
pub use self::model::file::{ClassPaths, FileKind};
pub(crate) use self::model::files::{FileState, Files, FoundFile, Location, Locations};
pub use self::model::info::Info;
pub(crate) use self::model::modules::{ModuleOption, ModuleOptions};
pub use self::model::requirements::Requirements;
pub(crate) use self::model::requirements::{Checks, Compiler};
pub use self::model::strings::{HeapString, StringOrigin, Strings};
pub(crate) use self::raw::kind_of;
pub(crate) use self::text::layout::inference;
pub(crate) use self::text::requirements::{file_state, flag};
