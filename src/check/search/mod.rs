//! The search of a whole file for a secret, which `[[no_text]]` asks for.

mod forms;
pub(crate) mod read;
pub(crate) mod result;
