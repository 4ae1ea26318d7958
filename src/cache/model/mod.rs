//! What a file says of itself and requires of a launch, as plain data without addresses.

pub(crate) mod code;
pub(crate) mod file;
pub(crate) mod files;
pub(crate) mod info;
pub(crate) mod modules;
pub(crate) mod requirements;
pub(crate) mod strings;
