//! Reads a `java` command line, and the files that it names.

mod command;
mod confirm;
pub(crate) mod image;
mod jars;
mod launcher;
mod options;
mod runtime;
mod search;
mod site;
mod trials;
pub(crate) mod words;

pub use self::site::Site;
