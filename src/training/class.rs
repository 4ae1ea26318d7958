use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::name::{ClassName, Selector};

/// The class loader that defined a class.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Loader {
    /// The loader of the class path and the module path.
    #[default]
    App,
    /// The platform loader.
    Platform,
    /// The bootstrap loader.
    Boot,
    /// Any other loader.
    Custom,
}

impl fmt::Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A class in the cache, trained or not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Class {
    pub class: ClassName,
    #[serde(default)]
    pub loader: Loader,
    #[serde(default)]
    pub kind: ClassKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extends: Option<ClassName>,
    /// Its direct superinterfaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub implements: Vec<ClassName>,
    /// The methods that it declares, other than abstract ones, spelled `indexOf(II)I`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub methods: Vec<Selector>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub abstract_methods: Vec<Selector>,
    /// Those of `methods` that are too big for the JVM to compile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub huge_methods: Vec<Selector>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClassKind {
    #[default]
    Concrete,
    Abstract,
    Interface,
}

/// How many methods the application's classes in the cache have, trained or not, by loader.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DeclaredMethods {
    pub app: u32,
    pub custom: u32,
}

impl std::ops::AddAssign for DeclaredMethods {
    fn add_assign(&mut self, other: Self) {
        self.app = self.app.saturating_add(other.app);
        self.custom = self.custom.saturating_add(other.custom);
    }
}

impl Class {
    pub fn by_identity(&self, other: &Self) -> std::cmp::Ordering {
        (&self.class, self.loader, &self.methods).cmp(&(&other.class, other.loader, &other.methods))
    }
}
