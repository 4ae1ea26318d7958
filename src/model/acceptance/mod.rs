//! What decides whether a JVM uses a cache: what the cache requires, and what a launch has.

mod code;
mod files;
mod launch;
mod modules;
mod requirements;

pub(crate) use self::code::{Assertions, CodeSettings, Collector, Cpu, StoredCode};
pub use self::files::Files;
pub(crate) use self::files::{FileState, FoundFile, Location, Locations};
pub use self::launch::Launch;
pub(crate) use self::launch::{JvmOptions, Runtime};
pub(crate) use self::modules::{ModuleOption, ModuleOptions};
pub use self::requirements::Requirements;
pub(crate) use self::requirements::{Checks, Compiler};
