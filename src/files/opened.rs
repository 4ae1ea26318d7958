//! A list of the files that this process has read, so that a command never writes over one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// `None` in a program that uses the library. It may run for long, and the list would only grow.
static OPENED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(None);

fn opened() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn start_list() {
    opened().get_or_insert_default();
}

/// A folder stands for all that is in it.
pub(crate) fn note(path: &Path) {
    if let Some(list) = &mut *opened() {
        list.insert(path.into());
    }
}

pub(crate) fn list() -> BTreeSet<PathBuf> {
    opened().clone().unwrap_or_default()
}
