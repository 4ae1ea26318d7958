//! What a file holds besides its training data: its classes, their sources, and every object's owner.

mod census;
mod classes;
mod heap;
mod ledger;
mod main_class;
mod manifests;
mod parts;
mod records;
mod sources;
mod tables;

pub(crate) use self::parts::{Parts, contents_of_regions, finds_sources, object_map};
