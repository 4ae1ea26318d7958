//! The files and the environment that a launch sees: those of this machine, of a folder taken as
//! the root, of a running process, or of a container image.

mod access;
mod disk;
pub(crate) mod interface;
mod process;
mod tree;

pub(crate) use self::access::Permissions;
pub(crate) use self::disk::{Disk, Root};
pub(crate) use self::interface::{Entry, Place, System, Variables};
pub(crate) use self::process::Process;
pub(crate) use self::tree::{Content, Tree};
