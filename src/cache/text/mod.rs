//! What `info` and `layout` print.

mod info;
pub(crate) mod layout;
pub(crate) mod requirements;
