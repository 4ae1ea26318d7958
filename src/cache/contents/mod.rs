//! What a file holds besides its training data: its classes, their sources, every object's owner, and its strings.

mod census;
mod classes;
mod code;
mod heap;
mod ledger;
mod main_class;
mod manifests;
mod parts;
mod records;
mod sources;
mod tables;

pub(crate) use self::heap::read_strings;
pub(crate) use self::parts::{Parts, contents_of_regions, finds_sources, object_map};
