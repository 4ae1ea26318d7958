//! A `java` command line, as the JVM will see it.

use std::collections::BTreeMap;

use super::code::Assertions;
use super::files::Files;
use super::modules::ModuleOptions;

/// A command line, with the facts about its JDK and its files that a JVM would check.
#[derive(Debug, Clone)]
pub struct Launch {
    pub(crate) runtime: Runtime,
    pub(crate) options: JvmOptions,
    /// What `-jar` names.
    pub(crate) jar: Option<String>,
    /// The jars that the module path leads to, in the JVM's order.
    pub(crate) module_jars: Vec<String>,
    /// Each entry that a `Class-Path` adds, after the jar that names it.
    pub(crate) manifest_entries: Vec<(String, String)>,
    /// Class path wildcards that stand for several jars.
    pub(crate) wildcards: Vec<String>,
    /// The environment variables that gave it options.
    pub(crate) variables: Vec<&'static str>,
    pub(crate) files: Files,
}

/// The JDK that a launch starts.
#[derive(Debug, Clone)]
pub(crate) struct Runtime {
    pub home: String,
    /// As a cache names the JVM that wrote it.
    pub jvm: String,
    /// Of `lib/modules`.
    pub image_size: u64,
}

/// The options from all sources. Of a repeated one, the last counts.
#[derive(Debug, Clone, Default)]
pub(crate) struct JvmOptions {
    /// `-XX:+Name` and `-XX:-Name`
    pub switches: BTreeMap<String, bool>,
    /// `-XX:Name=value`, and what stands for one, such as `-Xmx`.
    pub values: BTreeMap<String, String>,
    /// `-Dname=value`
    pub properties: BTreeMap<String, String>,
    pub boot_class_path: Vec<String>,
    pub class_path: Vec<String>,
    pub module_path: Vec<String>,
    pub modules: ModuleOptions,
    /// Each module that an option adds in passing, and that option.
    pub implied_modules: Vec<(&'static str, String)>,
    pub assertions: Assertions,
    /// All the rest, as typed.
    pub others: Vec<String>,
}

impl JvmOptions {
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.switches.get(name).copied()
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// A number as the JVM reads one: decimal or hexadecimal, with `k`, `m`, `g` or `t`.
    pub fn number(&self, name: &str) -> Option<u64> {
        let text = self.value(name)?.to_ascii_lowercase();
        let unit = ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit));
        let digits = &text[..text.len() - usize::from(unit.is_some())];
        let number = match digits.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => digits.parse(),
        };
        number.ok()?.checked_mul(unit.map_or(1, |unit| 1024 << (10 * unit)))
    }

    /// The last of the other options that starts so.
    pub fn other(&self, start: &str) -> Option<&str> {
        self.others.iter().map(String::as_str).rfind(|option| option.starts_with(start))
    }

    /// The file that the launch tells the JVM to use.
    pub fn cache(&self) -> Option<&str> {
        self.value("AOTCache").or(self.value("SharedArchiveFile"))
    }

    /// The folder that all boot and class path entries share, with its separator.
    pub fn common_folder(&self) -> &str {
        let mut entries = self.boot_class_path.iter().chain(&self.class_path);
        let Some(first) = entries.next() else { return "" };
        let mut folders = first.rmatch_indices(['/', '\\']).map(|(at, _)| &first[..=at]);
        folders.find(|folder| entries.clone().all(|it| it.starts_with(folder))).unwrap_or("")
    }
}
