//! Reads the files that HotSpot writes. The only part of the crate that knows an offset.

mod budget;
mod bytecode;
mod class_path;
mod classes;
mod code;
mod compile;
mod contents;
mod declaration;
mod dictionary;
mod error;
mod fit;
mod flow;
mod handle;
mod header;
mod infer;
mod layout;
mod lines;
mod memory;
mod method;
mod names;
mod objects;
mod opcodes;
mod pool;
mod prefetch;
mod profile;
mod records;
mod release;
mod requirements;
mod stream;
mod table;
#[cfg(any(test, fuzzing))]
pub(crate) mod trace;

pub(crate) use self::error::ArchiveError;
pub use self::handle::Cache;
pub(crate) use self::header::{Header, find_jvm, is_big_endian, kind_of};
pub use self::layout::Layout;
