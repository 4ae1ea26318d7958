//! What the interpreter and tier 3 code observed in a method. Lists are in bytecode order.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::name::{ClassName, MethodName};

/// What the interpreter and tier 3 code observed in a method. Lists are in bytecode order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// How many instructions lie on the paths that the counters show were taken.
    pub(crate) live_instructions: u32,
    /// How often compiled code of the method was thrown away after a trap.
    #[serde(default = "no_decompiles")]
    pub(crate) decompiles: Option<u32>,
    /// How often an exception left the method while it was interpreted.
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) throws: u16,
    /// Traps by reason. The JVM stops counting at 255.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) trap_counts: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) calls: Vec<Call>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) type_checks: Vec<TypeCheck>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) branches: Vec<Branch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) switches: Vec<Switch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) traps: Vec<Trap>,
}

fn is_zero(count: &u16) -> bool {
    *count == 0
}

fn no_decompiles() -> Option<u32> {
    Some(0)
}

impl Profile {
    /// Its call instructions.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    pub(crate) fn call_at(&self, bci: u16) -> Option<&Call> {
        self.calls.binary_search_by_key(&bci, |call| call.bci).ok().map(|at| &self.calls[at])
    }

    /// How often compiled code of the method trapped, for all reasons together.
    pub(crate) fn trap_total(&self) -> u64 {
        self.trap_counts.values().map(|&count| u64::from(count)).sum()
    }

    /// The calls that lost receivers when the cache was written.
    pub(crate) fn erased_sites(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.removed_calls.is_some())
    }
}

/// A call instruction, and whom it called.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub(crate) bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u16>,
    pub(crate) invoke: Invoke,
    /// As the bytecode names it. The class of an `invokedynamic` is `<dynamic>`.
    pub(crate) callee: MethodName,
    /// The calls that no receiver row counted: all of them, at a site without rows.
    #[serde(default)]
    pub(crate) count: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) receivers: Vec<Receiver>,
    /// Set if receivers were removed from the cache: about how many calls went with them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) removed_calls: Option<u32>,
}

impl Call {
    /// The calls that the stored profile still counts.
    pub(crate) fn total(&self) -> u64 {
        Receiver::total(&self.receivers, self.count)
    }

    /// Its bytecode index.
    pub fn bci(&self) -> u16 {
        self.bci
    }

    /// As the bytecode names it. The class of an `invokedynamic` is `<dynamic>`.
    pub fn callee(&self) -> &str {
        self.callee.as_str()
    }

    /// Commonest first.
    pub fn receivers(&self) -> &[Receiver] {
        &self.receivers
    }
}

/// The kind of a call instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub(crate) enum Invoke {
    /// `invokestatic`
    Static,
    /// `invokespecial`
    Special,
    /// `invokevirtual`
    Virtual,
    /// `invokeinterface`
    Interface,
    /// `invokedynamic`
    Dynamic,
    /// A call of a method handle or a var handle.
    Handle,
}

impl Invoke {
    pub(crate) fn selects_by_receiver(self) -> bool {
        matches!(self, Self::Virtual | Self::Interface)
    }
}

impl fmt::Display for Invoke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A class that a site met.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Receiver {
    pub(crate) class: ClassName,
    pub(crate) count: u32,
}

impl Receiver {
    pub(crate) fn total(rows: &[Self], in_no_row: u32) -> u64 {
        rows.iter().map(|row| row.count).chain([in_no_row]).map(u64::from).sum()
    }

    /// Spelled `java.lang.String`.
    pub fn class(&self) -> &str {
        self.class.as_str()
    }

    /// How often the site met it.
    pub fn count(&self) -> u32 {
        self.count
    }
}

/// A `checkcast`, `instanceof` or `aastore`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TypeCheck {
    pub(crate) bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u16>,
    /// The objects that no receiver row counted.
    #[serde(default)]
    pub(crate) count: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) receivers: Vec<Receiver>,
}

/// A branch or a jump.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Branch {
    pub(crate) bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u16>,
    pub(crate) target: u16,
    pub(crate) taken: u32,
    /// Absent for an unconditional jump.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) not_taken: Option<u32>,
}

/// A `tableswitch` or `lookupswitch`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Switch {
    pub(crate) bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u16>,
    pub(crate) default: u32,
    pub(crate) cases: Vec<Case>,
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
    pub(crate) bci: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u16>,
    /// `several` if there was more than one, and `none` if only the recompile was recorded.
    pub(crate) reason: String,
    #[serde(default)]
    pub(crate) recompiled: bool,
}
