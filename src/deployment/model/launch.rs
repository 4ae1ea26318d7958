//! A `java` command line, as the JVM will see it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::jars::{Agent, JarFacts, ManifestEntry, ModuleEntry};
use super::launchers::{CalculatedHeap, Launchers};
use super::option::{Setting, parse_number};
use super::trials::Trials;
use super::word::Word;
use crate::cache::{Assertions, Files, ModuleOptions};
use crate::training::jvm;

/// A command line, with the facts about its JDK and its files that a JVM would check.
#[derive(Debug, Clone)]
pub struct Launch {
    pub(crate) runtime: Runtime,
    pub(crate) options: JvmOptions,
    /// What `-jar` names.
    pub(crate) jar: Option<String>,
    /// The jars that the module path leads to, in the JVM's order.
    pub(crate) module_jars: Vec<String>,
    /// What else the module path leads to: exploded modules, and files that are no jars.
    pub(crate) module_others: Vec<ModuleEntry>,
    pub(crate) manifest_entries: Vec<ManifestEntry>,
    pub(crate) jars: Vec<JarFacts>,
    pub(crate) agents: Vec<Agent>,
    /// The launcher or the JVM refuses these words where they stand.
    pub(crate) misplaced: Vec<Misplaced>,
    /// A word after the jar or the main class that looks like the flag for a cache.
    pub(crate) cache_flag_for_program: Option<Word>,
    /// Whether the file that it names has the cache's very bytes.
    pub(crate) names_this_cache: bool,
    /// If the recorded jars are not found from its working folder, one from which they are.
    pub(crate) fitting_workdir: Option<String>,
    /// What this release did with each option.
    pub(crate) trials: Arc<Trials>,
    /// The names of options that were not tried on this platform, and that this JVM's library lacks.
    pub(crate) unknown_names: BTreeSet<String>,
    pub(crate) start: Start,
    pub(crate) confirmation: Option<Confirmation>,
    /// Class path wildcards that stand for several jars.
    pub(crate) wildcards: Vec<String>,
    /// Whether it is settled in which order a folder lists its files. In an image it is not.
    pub(crate) folders_have_order: bool,
    pub(crate) obstacles: Vec<Obstacle>,
    pub(crate) launchers: Launchers,
    /// Programs on the way to `java` that are not among the files.
    pub(crate) missing_programs: Vec<String>,
    /// Variables that a shell read on the way, and that have no value.
    pub(crate) unset_variables: BTreeSet<String>,
    /// The environment variables that gave it options.
    pub(crate) variables: Vec<&'static str>,
    pub(crate) files: Files,
}

/// How to start the launch, for a confirmation.
#[derive(Debug, Clone)]
pub(crate) struct Start {
    pub arguments: Vec<Word>,
    pub variables: BTreeMap<String, Word>,
    /// Its words from all sources, for the secrets in them.
    pub words: Vec<Word>,
    /// `None` where nothing is started: inside a root, an image or an installed application.
    pub workdir: Option<PathBuf>,
}

/// What the JVM itself did in a dry run.
#[derive(Debug, Clone)]
pub(crate) struct Confirmation {
    pub started: bool,
    pub used_cache: bool,
    pub dropped_code: bool,
    /// The JVM said that it read the entries of the stored code.
    pub loaded_code: bool,
    /// With the secrets of the launch masked.
    pub messages: Vec<String>,
}

/// What keeps a launch from starting or from reading its cache, other than an option.
#[derive(Debug, Clone)]
pub(crate) enum Obstacle {
    UnknownUser(String),
    NotExecutable(String),
    Unreadable {
        path: String,
        user: String,
    },
    /// The launch names no class, jar or module to run.
    NoMain,
    NoMainClass(Word),
    /// What `-jar` names is no jar with a `Main-Class`.
    NotRunnable(String),
    NoSourceFile(Word),
    /// One source of options has two, or one such file names another.
    SecondOptionsFile,
}

#[derive(Debug, Clone)]
pub(crate) struct Misplaced {
    pub word: Word,
    /// A variable's name, or a file's path.
    pub source: String,
}

/// The JDK that a launch starts.
#[derive(Debug, Clone)]
pub(crate) struct Runtime {
    pub home: String,
    /// As a cache names the JVM that wrote it.
    pub jvm: String,
    /// The size of `lib/modules`.
    pub image_size: u64,
    pub java: PathBuf,
    /// What jlink built into the image. `None` if it has options that cannot be read.
    pub linked_options: Option<Word>,
}

/// The options from all sources. Of a repeated one, the last counts.
#[derive(Debug, Clone, Default)]
pub(crate) struct JvmOptions {
    /// Every option as it was typed, in the order in which the JVM reads them.
    pub typed: Vec<Word>,
    /// `-XX:+Name` and `-XX:-Name`
    pub switches: BTreeMap<String, bool>,
    /// By name, each `-XX` option and what stands for one, such as `-Xmx`.
    pub flags: BTreeMap<String, Word>,
    /// The value in `-Dname=value`.
    pub properties: BTreeMap<String, Word>,
    pub boot_class_path: Vec<String>,
    pub class_path: Vec<String>,
    /// The working folder is on the class path without being named.
    pub searches_workdir: bool,
    pub module_path: Vec<String>,
    pub modules: ModuleOptions,
    /// Each module that an option adds in passing, and that option.
    pub implied_modules: Vec<(&'static str, Word)>,
    pub assertions: Assertions,
    /// A launcher adds an `-Xmx` whose size follows from the container's memory.
    pub calculated_heap: Option<CalculatedHeap>,
    /// All the rest, as typed.
    pub others: Vec<Word>,
}

impl JvmOptions {
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.switches.get(name).copied()
    }

    /// As it may be shown. Numbers, and the paths and modes that are judged, are never masked.
    pub fn value(&self, name: &str) -> Option<&str> {
        match Setting::of(self.flags.get(name)?.shown()) {
            Setting::Flag(_, value) => Some(value.unwrap_or_default()),
            _ => None,
        }
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        parse_number(self.value(name)?)
    }

    /// The last of the other options that starts so, as it may be shown.
    pub fn other(&self, start: &str) -> Option<&str> {
        self.others.iter().map(Word::shown).rfind(|option| option.starts_with(start))
    }

    /// The file that the launch tells the JVM to use.
    pub fn cache(&self) -> Option<&str> {
        self.value("AOTCache").or(self.value("SharedArchiveFile"))
    }

    /// Whether the JVM is told not to start without the cache.
    pub fn requires_cache(&self) -> bool {
        matches!(self.value("AOTMode"), Some("on" | "required"))
    }

    /// The folder that all boot and class path entries share, with its separator.
    /// Here a JVM on Windows does not take `/` for one.
    pub fn common_folder(&self, jvm: &str) -> &str {
        let separator = if jvm::is_windows(jvm) { '\\' } else { '/' };
        let mut entries = self.boot_class_path.iter().chain(&self.class_path);
        let Some(first) = entries.next() else { return "" };
        let mut folders = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
        folders.find(|folder| entries.clone().all(|it| it.starts_with(folder))).unwrap_or("")
    }
}
