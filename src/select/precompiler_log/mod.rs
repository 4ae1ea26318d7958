//! The log of a real precompiler.

pub(crate) mod passes;
mod read;
