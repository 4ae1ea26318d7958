//! Why coverage cannot be told.

use crate::error::{Cause, ErrorKind};

/// The snapshot holds too few of the methods.
#[derive(Debug, thiserror::Error)]
#[error(
    "coverage needs every training record, and this snapshot was narrowed to some of the methods"
)]
pub(crate) struct NarrowedSnapshot;

impl Cause for NarrowedSnapshot {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Unavailable
    }
}
