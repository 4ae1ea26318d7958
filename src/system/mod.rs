//! The file system and the environment around a cache, and the application's jars in them.

mod disk;
mod interface;
mod jars;
mod site;

pub(crate) use self::disk::Root;
pub(crate) use self::interface::{Entry, MAX_LINKS, Place, ShippedCache, System, Variables};
pub(crate) use self::jars::add_jars;
pub use self::site::Site;
