//! Reads the files that HotSpot writes. The only part of the crate that knows an offset.
//!
//! Each folder knows only those before it: `layout`, `raw`, `class`, `training`, `requirements`,
//! `contents`, `probes`, `infer` and `handle`. docs/architecture.md says what goes where.

mod class;
mod contents;
mod handle;
mod infer;
mod layout;
mod probes;
mod raw;
mod requirements;
mod training;

pub use self::handle::Cache;
pub(crate) use self::handle::Content;
pub use self::layout::Layout;
pub(crate) use self::raw::kind_of;

#[cfg(any(test, fuzzing))]
pub(crate) use self::{handle::likeliest_header, raw::trace};
