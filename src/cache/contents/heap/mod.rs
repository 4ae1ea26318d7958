//! The archived heap: its Java objects, who owns their bytes, and the strings among them.

mod origins;
mod owners;
mod pieces;
mod references;
mod strings;
mod symbols;
mod walk;

pub(super) use self::owners::charge;
pub(crate) use self::strings::read_strings;
pub(super) use self::walk::Heap;
