//! Reads a command line as far as `java`, and the files that it names.

mod command;
mod confirm;
pub(crate) mod echo;
mod follow;
mod followed;
mod jars;
mod java;
pub(crate) mod jimage;
pub(crate) mod launchers;
mod obstacles;
mod options;
mod runtime;
pub(crate) mod search;
mod shell;
mod site;
mod sources;
mod trials;
#[cfg(feature = "cli")]
mod without_cache;
pub(crate) mod words;

pub(crate) use self::followed::Followed;
pub(crate) use self::sources::named_cache;
