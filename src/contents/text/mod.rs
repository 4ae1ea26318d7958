//! What `size`, `classes` and `strings` print.

mod classes;
mod size;
pub(crate) mod strings;
