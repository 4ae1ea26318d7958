//! The machine code that the precompiler of JEP 544 stored in a cache.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::code_level::CodeLevel;

/// What the cache stores at one level, for one method or for all those of a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StoredCode {
    pub(crate) level: CodeLevel,
    /// All that it takes in the file: the machine code, its relocations and its debug data.
    #[serde(default)]
    pub(crate) bytes: u32,
    /// Whether a method's preload code tests that classes are initialised. Absent where the file does not show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) barriers: Option<bool>,
}

impl StoredCode {
    /// Its level.
    pub fn level(&self) -> CodeLevel {
        self.level
    }

    /// All that it takes in the file: the machine code, its relocations and its debug data.
    pub fn bytes(&self) -> u32 {
        self.bytes
    }
}

/// What is known of the precompiler of the JDK that wrote a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Precompiler {
    #[default]
    Absent,
    /// The JDK has one. The file holds no compiled method, or they are unavailable.
    Present,
    StoredMethods,
}

impl Precompiler {
    pub fn is_absent(&self) -> bool {
        *self == Self::Absent
    }
}
