//! What `info` and `layout` print.

mod code;
mod info;
pub(crate) mod layout;
pub(crate) mod requirements;
