//! The code region of a JDK that has the precompiler of JEP 544.
//!
//! Its format kept changing, and no build's is known. So no offset in it comes from a table: each field is the only one
//! that satisfies its invariant in every entry. If one is not, none of the region is used.

mod config;
mod entries;
mod methods;
mod region;
mod shape;

pub(crate) use self::config::{cpu_features, settings};
pub(crate) use self::methods::{CompiledMethod, read_methods};
pub(crate) use self::region::{CodeRegion, has_directory, has_precompiler};
pub(crate) use self::shape::Shape;
