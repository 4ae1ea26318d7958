//! All that was found of a cache and of the launch that is to use it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::launch::Launch;
use super::launchers::Launchers;
use super::word::Word;
use crate::cache::{Files, Requirements};
use crate::error::Error;

/// What a [`Deployment`](crate::doctor::Deployment) shows, for a diagnosis.
#[derive(Debug, Clone)]
pub struct Examination {
    pub(crate) found: Found,
    /// The path of the cache, if it was found among the deployment's own files.
    pub(crate) cache_path: Option<String>,
    pub(crate) launch: Option<ShownLaunch>,
    /// The launch was not typed, so it has no flag that is not seen.
    pub(crate) is_whole_launch: bool,
    pub(crate) is_process: bool,
    /// What the cache takes of a process's memory, if the process has it mapped.
    pub(crate) memory: Option<Memory>,
}

impl Examination {
    /// For a running process: whether it has a cache mapped.
    pub(crate) fn mapped(&self) -> Option<bool> {
        self.is_process.then_some(self.memory.is_some())
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Memory {
    pub resident_bytes: u64,
    /// The part of those that no other JVM can share.
    pub private_bytes: u64,
}

#[derive(Debug, Clone)]
pub(crate) enum Found {
    Cut {
        size: u64,
        needed: u64,
    },
    /// The parts whose CRC does not match.
    Damaged(Vec<String>),
    Alone(Arc<Requirements>, Files),
    WithLaunch(Arc<Requirements>, Box<Launch>),
    /// The launch leads to no cache. `others` are the caches that there are, if there are several.
    NoCache {
        named: Option<String>,
        others: Vec<String>,
    },
    /// Reading the launch showed that it ends before a JVM runs.
    NoStart(Error),
    /// Why the launch or the cache of a running process cannot be judged.
    NotRead(Error),
}

/// A launch as it reaches `java`.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct ShownLaunch {
    pub words: Vec<Word>,
    pub folder: String,
    /// Those that have a part in it, with their values masked as words are.
    pub variables: BTreeMap<String, String>,
    pub launchers: Launchers,
}

impl From<Found> for Examination {
    fn from(found: Found) -> Self {
        Self {
            found,
            cache_path: None,
            launch: None,
            is_whole_launch: false,
            is_process: false,
            memory: None,
        }
    }
}
