//! A file for `-XX:CompilerDirectivesFile` that keeps C2 from inlining callees known to be big.
//!
//! ```
//! use aotscope::directives::{BigCallees, Directives};
//! use aotscope::{Filter, Thresholds, Training};
//!
//! let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
//! let callees = BigCallees::of(&training, &Filter::default(), &Thresholds::default())?;
//! assert!(Directives::barring(&callees).to_string().contains("-Planted$Bloat.big(I)"));
//! # Ok::<(), aotscope::Error>(())
//! ```

mod callees;
mod text;

pub use self::callees::BigCallees;
pub use self::text::Directives;
