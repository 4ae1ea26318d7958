//! Whether a launch will use a cache. `Launch::read` looks at files, and `Diagnosis::of` only compares.
//!
//! ```no_run
//! use aotscope::Cache;
//! use aotscope::doctor::{Diagnosis, Launch, Outcome, Site};
//!
//! let requirements = Cache::open("app.aot")?.requirements()?;
//! let command = ["java", "-XX:AOTCache=app.aot", "-jar", "app.jar"];
//! let launch = Launch::read(&command, &Site::of_this_process(), &requirements)?;
//! let diagnosis = Diagnosis::of(&requirements, &launch);
//! diagnosis.problems().iter().for_each(|problem| println!("{problem}"));
//! assert_eq!(diagnosis.outcome(), Outcome::Used);
//! # Ok::<(), aotscope::Error>(())
//! ```
//!
//! An image, an installed application and a running process bring their own launch:
//!
//! ```no_run
//! use aotscope::doctor::{Deployment, Diagnosis, ImageOptions, Outcome};
//!
//! let image = Deployment::open("image.tar", &ImageOptions::default())?;
//! let examination = image.with_variable("JAVA_OPTS", "-Xmx2g").examine()?;
//! assert_eq!(Diagnosis::of_examination(&examination).outcome(), Outcome::Used);
//! # Ok::<(), aotscope::Error>(())
//! ```

mod code;
mod diagnosis;
mod ergonomics;
mod flags;
mod hazards;
mod judge;
mod log_option;
mod options;
mod outcome;
mod paths;
mod problem;
mod profiles;
mod settings;
mod text;

pub use self::diagnosis::Diagnosis;
pub(crate) use self::diagnosis::cpu_risk;
pub(crate) use self::outcome::CodeOutcome;
pub use self::outcome::Outcome;
pub use self::problem::{Effect, Problem};
pub(crate) use self::text::with_the_flag;
pub use crate::cache::Requirements;
pub use crate::deployment::{Deployment, Examination, ImageOptions, Launch};
pub use crate::system::Site;
