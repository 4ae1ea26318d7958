//! Reads the training data in a JVM's AOT cache, and tells which methods Project Leyden's
//! precompiler would select at each level.
//!
//! # Snapshot-test a rule
//!
//! ```
//! use aotscope::{Rule, Training};
//!
//! let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
//! let selection = Rule::built_in("highest-level")?.select(&training);
//! let totals: Vec<_> = selection.passes().iter().map(|pass| pass.methods().len()).collect();
//! insta::assert_snapshot!(format!("{totals:?}"), @"[59, 27, 0, 112, 59]");
//! # Ok::<(), aotscope::Error>(())
//! ```
//!
//! A corner case needs no JVM:
//!
//! ```
//! use aotscope::{Rule, Training};
//!
//! let training = Training::from_snapshot(r#"{"format_version": 1, "methods": [
//!     {"method": "App::inlined()V", "highest_top_level": 3, "highest_level": 4}
//! ]}"#)?;
//! let rule = Rule::from_toml("mine", "[[pass]]\nlevel = 2\nhighest_top_level = [2, 3]")?;
//! insta::assert_snapshot!(rule.select(&training), @"
//! rule mine
//! level 2: 1 total
//!   App::inlined()V
//! ");
//! # Ok::<(), aotscope::Error>(())
//! ```

mod analysis;
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod exercise;
mod model;
mod read;
mod report;

pub use analysis::precompiler::{SelectedPass, Selection};
pub use error::{Error, ErrorKind};
pub use model::file::{ClassPaths, FileKind, FlagValue, Region};
pub use model::rule::{CodeLevel, Rule};
pub use model::training::{Level, Loader, Method, Section, Training};
pub use read::cache::{Cache, Layout};
