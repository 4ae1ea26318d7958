//! All that `info` shows of a file.

use std::collections::BTreeMap;

use super::file::{ClassPaths, FileKind, FlagValue, Region};
use super::requirements::Requirements;
use crate::training::Untrained;

/// What a file says about itself. It serializes as `aotscope info` prints it.
#[derive(Debug)]
pub struct Info {
    pub(crate) kind: FileKind,
    pub(crate) jvm: String,
    pub(crate) layout: String,
    pub(crate) is_inferred: bool,
    pub(crate) size: u64,
    pub(crate) training: TrainingState,
    pub(crate) flags: BTreeMap<String, FlagValue>,
    pub(crate) regions: Vec<Region>,
    pub(crate) class_paths: Option<ClassPaths>,
    /// `None` where the checks of its JVM are not known, and for a file that no JVM runs from.
    pub(crate) requirements: Option<Requirements>,
    /// The parts whose CRC does not match. `None` unless they were verified.
    pub(crate) damaged: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) enum TrainingState {
    Present { methods: usize },
    Absent(Untrained),
    NotReadForDamage,
}

impl Info {
    /// Whether its CRCs were verified, and one did not match.
    pub fn is_damaged(&self) -> bool {
        self.damaged.as_ref().is_some_and(|parts| !parts.is_empty())
    }
}
