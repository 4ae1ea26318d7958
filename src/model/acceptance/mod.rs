//! What decides whether a JVM uses a cache: what the cache requires, and what a launch has.

mod code;
mod examination;
mod files;
mod jars;
mod launch;
mod modules;
mod option;
mod requirements;
mod trials;
mod word;

pub(crate) use self::code::{Assertions, CodeSettings, Collector, Cpu, StoredCode};
pub use self::examination::Examination;
pub(crate) use self::examination::{Found, ShownLaunch};
pub(crate) use self::files::Files;
pub(crate) use self::files::{FileState, FoundFile, Location, Locations};
pub(crate) use self::jars::{Agent, JarFacts, ManifestEntry, ModuleEntry, Uncached};
pub use self::launch::Launch;
pub(crate) use self::launch::{Confirmation, JvmOptions, Misplaced, Obstacle, Runtime, Start};
pub(crate) use self::modules::{ModuleOption, ModuleOptions};
pub(crate) use self::option::{LogOption, STACK_BYTES, Setting, option_name, parse_number, stem};
pub use self::requirements::Requirements;
pub(crate) use self::requirements::{Checks, Compiler};
pub(crate) use self::trials::{Trial, Trials, Tried};
pub(crate) use self::word::{MASK, Word, without_quoted_value};
