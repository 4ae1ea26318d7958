//! What a cache requires of the JVM that uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Deserialize;

use super::code::CodeNeeds;
use super::file::FlagValue;
use super::files::Locations;
use super::modules::ModuleOptions;
use crate::training::BuildFolders;

/// What a launch must have for the JVM to use a cache.
#[derive(Debug, Clone)]
pub struct Requirements {
    pub(crate) jvm: String,
    /// The CRC of the header and of each region. A file that has them all is this cache.
    pub(crate) checksums: Vec<(Range<u64>, u32)>,
    /// The absolute paths of jars that the cached Java objects hold.
    pub(crate) code_sources: BTreeSet<String>,
    pub(crate) checks: Checks,
    /// The build has the precompiler, and none of those was tried. `checks` is then that of an earlier build, and
    /// most flags that the JVM compares are not known.
    pub(crate) is_untried: bool,
    pub(crate) flags: BTreeMap<String, FlagValue>,
    pub(crate) locations: Locations,
    pub(crate) modules: ModuleOptions,
    pub(crate) has_linked_classes: bool,
    pub(crate) has_training_data: bool,
    /// The cache holds the graph of modules, with who reads whom.
    pub(crate) has_module_graph: bool,
    pub(crate) has_application_classes: bool,
    /// Training had `-Xverify:all`.
    pub(crate) verifies_all: bool,
    /// `--enable-preview`, where the JDK compares it.
    pub(crate) preview: Option<bool>,
    /// Where the JDK compares it, and training had one of the two.
    pub(crate) compiler: Option<Compiler>,
    pub(crate) code: Option<CodeNeeds>,
}

impl Requirements {
    /// Whether none of its stored code can crash on an older CPU.
    pub(crate) fn is_portable(&self) -> bool {
        self.code.as_ref().is_none_or(|code| code.cpu != super::code::Cpu::NotRecorded)
    }

    /// Only a JDK with the precompiler stores any.
    pub(crate) fn has_compiled_methods(&self) -> bool {
        self.code.as_ref().is_some_and(|code| code.methods != Some(0))
    }

    pub(crate) fn has_compressed_oops(&self) -> bool {
        self.flags.get("UseCompressedOops") == Some(&FlagValue::Switch(true))
    }

    /// The flags that the JVM compares, and that a product build accepts.
    pub(crate) fn flags_to_match(&self) -> impl Iterator<Item = (&String, &FlagValue)> {
        let Checks { flags, profile_flags, preview_flags, .. } = &self.checks;
        self.flags.iter().filter(move |&(name, _)| {
            flags.contains_key(name)
                || profile_flags.contains_key(name)
                || (self.preview == Some(true) && preview_flags.contains_key(name))
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compiler {
    C2,
    Graal,
}

/// What differs between JDK releases. `formats/acceptance/` has the values.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checks {
    /// Earlier updates can record that no class came from the class path, although some did.
    pub checks_class_path_from_update: u32,
    pub reads_max_ram: bool,
    pub one_cpu_gets_serial: bool,
    /// Linked classes need the cache's Java objects.
    pub zgc_loads_objects: bool,
    pub shenandoah_alignment_mb: u64,
    /// In an argument file, a word that runs into a comment is kept.
    pub comment_ends_word: bool,
    /// The cached Java objects hold the absolute path that each jar had in training.
    pub heap_holds_jar_paths: bool,
    /// The cache follows a manifest's `Class-Path` however it is capitalised.
    pub reads_class_path_in_any_case: bool,
    /// With `-XX:AOTMode=on`, the JVM does not start if it drops the stored code.
    pub mode_on_requires_code: bool,
    /// Anything on the module path but the recorded jars makes the JVM reject the cache.
    pub compares_whole_module_path: bool,
    pub options_against_linking: Vec<String>,
    pub flags: BTreeMap<String, FlagValue>,
    pub profile_flags: BTreeMap<String, FlagValue>,
    #[serde(default)]
    pub preview_flags: BTreeMap<String, FlagValue>,
}

impl Requirements {
    /// Only for showing them. `None` if they have no such folder.
    pub(crate) fn without_build_folders(&self) -> Option<Self> {
        let folders = BuildFolders::of(self.locations.all().map(|it| it.path.as_str()));
        let mut shown = (!folders.is_empty()).then(|| self.clone())?;
        let paths = &mut shown.locations;
        let lists = [&mut paths.boot_class_path, &mut paths.class_path, &mut paths.module_path];
        for location in lists.into_iter().flatten() {
            if let Some(short) = folders.shorten(&location.path) {
                location.path = short;
            }
        }
        Some(shown)
    }
}
