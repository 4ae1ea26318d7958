//! What is in a cache, and what takes its space.
//!
//! ```
//! use aotscope::Cache;
//! use aotscope::contents::{GroupBy, Size};
//!
//! let contents = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?.contents()?;
//! let planted = contents.classes().iter().find(|class| class.name() == "Planted").unwrap();
//! assert_eq!(planted.source(), Some("planted.jar"));
//! assert_eq!(Size::of(&contents, GroupBy::Source, None).rows()[0].name(), "java.base");
//! # Ok::<(), aotscope::Error>(())
//! ```

mod lists;
mod size;
pub(crate) mod text;

pub(crate) use self::lists::Classes;
pub use self::lists::StringList;
pub use self::size::{GroupBy, Size, SizeRow};
pub(crate) use self::text::strings::left_by_training;
pub use crate::training::{CachedClass, Contents, MappedObject};
