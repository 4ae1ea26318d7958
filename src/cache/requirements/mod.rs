//! What the JVM compares before it uses a cache: paths, flags, module options and stored code.

mod checks;
mod class_path;
mod code;
mod release;

pub(crate) use self::checks::{read_requirements, why_untrained};
pub(crate) use self::class_path::{StoredPaths, manifest_of};
pub(crate) use self::release::Release;
