//! Where a cache lives and how it is launched: an image, an installed application or a process.

mod error;
mod image;
pub(crate) mod launch;
mod model;
mod place;
mod process;

pub(crate) use self::error::BadLaunch;
#[cfg(any(test, fuzzing))]
pub(crate) use self::image::Image;
#[cfg(any(test, fuzzing))]
pub(crate) use self::image::access::Permissions;
#[cfg(any(test, fuzzing))]
pub(crate) use self::image::archive::lay_over;
pub use self::image::options::ImageOptions;
#[cfg(any(test, fuzzing))]
pub(crate) use self::image::tree::{Content, Tree};
pub(crate) use self::launch::Followed;
pub use self::model::examination::Examination;
pub(crate) use self::model::examination::{Found, Memory, ShownLaunch};
pub(crate) use self::model::jars::{ManifestEntry, ModuleEntry, Uncached};
pub use self::model::launch::Launch;
#[cfg(any(test, fuzzing))]
pub(crate) use self::model::launch::Runtime;
pub(crate) use self::model::launch::{Confirmation, JvmOptions, Misplaced, Obstacle};
pub(crate) use self::model::launchers::{Controls, LauncherKind, Launchers, Origin};
pub(crate) use self::model::option::{
    LogOption, STACK_BYTES, Setting, TEMPORARY_FOLDER, option_name, parse_number, stem,
};
pub(crate) use self::model::trials::{Trial, Tried};
pub(crate) use self::model::word::Word;
pub use self::place::Deployment;
