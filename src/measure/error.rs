//! Why nothing was measured.

use crate::error::Cause;

#[derive(Debug, thiserror::Error)]
pub(super) enum NotMeasured {
    #[error(
        "measure starts the launch, so it needs the cache as a plain file, and `java` on this machine"
    )]
    NotHere,
    #[error(
        "the launch was not started, because with {0} it writes a cache. Give the launch of production"
    )]
    WouldWrite(String),
    #[error(
        "{0} comes from a file of options or from the runtime image, so no run could be without it. Take it out there"
    )]
    OptionStays(String),
    #[error("the JVM does not use the cache with this launch, so nothing was measured")]
    NotUsed,
    /// With who it was, and its exit status.
    #[error("{0} failed ({1})")]
    Failed(&'static str, String),
    #[error("the launch ended {0}")]
    EndedEarly(&'static str),
    #[error("{what} within {seconds} s, and was stopped. --timeout sets that limit")]
    TimedOut { what: &'static str, seconds: u64 },
    #[error(
        "the launch printed more than {0} rounds. Make each longer, or stop it earlier with --rounds"
    )]
    TooManyRounds(usize),
    #[error("interrupted. The launch was stopped")]
    Interrupted,
}

impl Cause for NotMeasured {}
