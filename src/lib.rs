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

mod archive;
mod check;
#[doc(hidden)]
pub mod cli;
mod diff;
mod directives;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod exercise;
mod explain;
mod findings;
mod input;
mod json;
mod listing;
mod overview;
mod pattern;
mod precompiler;
mod printable;
mod prose;
mod replay;
mod report;
#[cfg(test)]
mod schemas;
mod snapshot;
mod summary;
mod thresholds;
mod training;
mod typed;

pub use error::Error;
pub use precompiler::{CodeLevel, Rule, SelectedPass, Selection};
pub use training::{Level, Loader, Method, Training};
