//! What the interpreter and tier 3 code observed in a method. Lists are in bytecode order.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClassName, MethodName};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    /// How many instructions lie on the paths that the counters show were taken.
    pub live_instructions: u32,
    /// How often compiled code of the method was thrown away after a trap.
    pub decompiles: u32,
    /// Traps by reason. The JVM stops counting at 255.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub trap_counts: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub type_checks: Vec<TypeCheck>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub switches: Vec<Switch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traps: Vec<Trap>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Call {
    pub bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u16>,
    pub invoke: Invoke,
    /// As the bytecode names it. The class of an `invokedynamic` is `<dynamic>`.
    pub callee: MethodName,
    /// The calls that no receiver row counted: all of them, at a site without rows.
    #[serde(default)]
    pub count: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receivers: Vec<Receiver>,
    /// Set if receivers were removed from the cache: about how many calls went with them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed_calls: Option<u32>,
}

impl Call {
    /// The calls that the stored profile still counts.
    pub fn total(&self) -> u64 {
        Receiver::total(&self.receivers, self.count)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Invoke {
    Static,
    Special,
    Virtual,
    Interface,
    Dynamic,
    /// A call of a method handle or a var handle.
    Handle,
}

impl Invoke {
    pub fn selects_by_receiver(self) -> bool {
        matches!(self, Self::Virtual | Self::Interface)
    }
}

impl fmt::Display for Invoke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Receiver {
    pub class: ClassName,
    pub count: u32,
}

impl Receiver {
    pub fn total(rows: &[Self], in_no_row: u32) -> u64 {
        rows.iter().map(|row| row.count).chain([in_no_row]).map(u64::from).sum()
    }
}

/// A `checkcast`, `instanceof` or `aastore`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TypeCheck {
    pub bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u16>,
    /// The objects that no receiver row counted.
    #[serde(default)]
    pub count: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receivers: Vec<Receiver>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Branch {
    pub bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u16>,
    pub target: u16,
    pub taken: u32,
    /// Absent for an unconditional jump.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_taken: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Switch {
    pub bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u16>,
    pub default: u32,
    pub cases: Vec<Case>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    pub key: i32,
    pub count: u32,
}

/// A place where compiled code fell back to the interpreter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trap {
    pub bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u16>,
    /// `several` if there was more than one, and `none` if only the recompile was recorded.
    pub reason: String,
    #[serde(default)]
    pub recompiled: bool,
}
