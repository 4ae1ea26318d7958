//! Pairs the line that starts a compile with the line that installs its code.

use std::time::Duration;

use foldhash::HashMap;

use super::decorations::Decorations;
use crate::production::method::LoggedMethod;
use crate::production::run::ProductionRun;
use crate::training::Level;

/// A line that starts or ends a compile.
pub(super) struct Moment {
    pub decorations: Decorations,
    pub level: Level,
    pub is_loop: bool,
}

/// A thread compiles one method at a time. The rest tells compiles apart in a log that names no threads.
type Key = (Option<u64>, Box<str>, Level, bool);

#[derive(Default)]
pub(super) struct Stopwatch {
    /// Each compile that has started, with the size of its bytecodes.
    running: HashMap<Key, (u16, Option<Duration>)>,
}

impl Stopwatch {
    /// A compile that fails never ends, and in a log without `nmethod+install` none does.
    const MAX_RUNNING: usize = 4096;

    pub fn start(&mut self, method: &LoggedMethod, at: &Moment) {
        if self.running.len() == Self::MAX_RUNNING {
            self.running.clear();
        }
        let key = (at.decorations.thread, method.name.clone(), at.level, at.is_loop);
        self.running.insert(key, (method.bytecode_size, at.decorations.time));
    }

    /// Returns whether the run has had no compile of that method before.
    pub fn stop(
        &mut self,
        name: Box<str>,
        descriptor: Box<str>,
        at: &Moment,
        run: &mut ProductionRun,
    ) -> bool {
        let key = (at.decorations.thread, name, at.level, at.is_loop);
        let Some((bytecode_size, start)) = self.running.remove(&key) else { return false };
        let time = at.decorations.time.zip(start).and_then(|(end, start)| end.checked_sub(start));
        run.has_times |= time.is_some();

        let overloads =
            run.installed.entry(LoggedMethod { name: key.1, bytecode_size }).or_default();
        let is_new = !overloads.contains_key(&descriptor);
        let times = &mut overloads.entry(descriptor).or_default()[at.level.index() - 1];
        times.add(start.unwrap_or_default(), time.unwrap_or_default(), at.is_loop);
        is_new
    }
}
