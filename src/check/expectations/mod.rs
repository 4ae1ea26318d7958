//! The expectations file.

pub(crate) mod read;
pub(crate) mod stated;
pub(crate) mod tolerance;
