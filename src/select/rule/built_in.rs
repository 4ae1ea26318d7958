//! The rules in `formats/rules/`.

/// The name and the text of each file in `formats/rules`.
pub(crate) const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub(crate) const CURRENT_RULE: &str = "top-level";

pub(crate) const OLD_RULE: &str = "highest-level";
