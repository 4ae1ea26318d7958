//! The module options that a cache records.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ModuleOption {
    Module,
    AddExports,
    AddModules,
    EnableNativeAccess,
    AddOpens,
    AddReads,
}

impl ModuleOption {
    /// In the order in which a cache stores them.
    pub const ALL: [Self; 6] = [
        Self::Module,
        Self::AddExports,
        Self::AddModules,
        Self::EnableNativeAccess,
        Self::AddOpens,
        Self::AddReads,
    ];

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Module => "--module",
            Self::AddExports => "--add-exports",
            Self::AddModules => "--add-modules",
            Self::EnableNativeAccess => "--enable-native-access",
            Self::AddOpens => "--add-opens",
            Self::AddReads => "--add-reads",
        }
    }
}

/// The values of each option that was given. The JVM ignores their order and repetition.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct ModuleOptions(BTreeMap<ModuleOption, BTreeSet<String>>);

impl ModuleOptions {
    /// `values` are separated by commas.
    pub fn add(&mut self, option: ModuleOption, values: &str) {
        let values = values.split(',').filter(|value| !value.is_empty());
        self.0.entry(option).or_default().extend(values.map(String::from));
    }

    pub fn values(&self, option: ModuleOption) -> Vec<&str> {
        self.0.get(&option).into_iter().flatten().map(String::as_str).collect()
    }
}
