//! Where a cache lives: the file system, an image or a process, with its jars and its launch.

mod error;
mod image;
mod jars;
pub(crate) mod launch;
mod model;
mod options;
mod place;
mod site;
mod system;

pub(crate) use self::error::BadLaunch;
#[cfg(any(test, fuzzing))]
pub(crate) use self::image::Image;
#[cfg(any(test, fuzzing))]
pub(crate) use self::image::archive::lay_over;
pub(crate) use self::launch::Followed;
pub use self::model::examination::Examination;
pub(crate) use self::model::examination::{Found, ShownLaunch};
pub(crate) use self::model::jars::{ManifestEntry, ModuleEntry, Uncached};
pub use self::model::launch::Launch;
#[cfg(any(test, fuzzing))]
pub(crate) use self::model::launch::Runtime;
pub(crate) use self::model::launch::{Confirmation, JvmOptions, Misplaced, Obstacle};
pub(crate) use self::model::option::{
    LogOption, STACK_BYTES, Setting, option_name, parse_number, stem,
};
pub(crate) use self::model::trials::{Trial, Tried};
pub(crate) use self::model::word::Word;
pub use self::options::ImageOptions;
pub use self::place::Deployment;
pub use self::site::Site;
pub(crate) use self::system::interface::ShippedCache;
#[cfg(any(test, fuzzing))]
pub(crate) use self::system::{Content, Permissions, Tree, Variables};
