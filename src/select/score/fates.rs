//! What one production run did with the code that its cache stores.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use crate::production::{Fate, ProductionRun};
use crate::training::{CodeLevel, Filter, MethodName, Training};

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Fates<'a> {
    /// For the levels 1 to 5.
    pub levels: [LevelFates; 5],
    /// The commonest reason first.
    pub thrown_out: Vec<ForOneReason<'a>>,
    pub failed: Vec<ForOneReason<'a>>,
    pub never_used: Vec<Code<'a>>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct LevelFates {
    pub level: CodeLevel,
    /// The sum of the next three.
    pub stored: usize,
    pub never_used: usize,
    pub failed: usize,
    pub loaded: usize,
    /// How many of the loaded ones the JVM threw out.
    pub thrown_out: usize,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct ForOneReason<'a> {
    /// In the JVM's words.
    pub reason: &'a str,
    /// True if this is why the code was never loaded, and not why it was thrown out.
    #[serde(skip)]
    pub is_load: bool,
    pub total: usize,
    pub code: Vec<Code<'a>>,
}

/// Lists of these have the biggest first.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Code<'a> {
    pub method: &'a MethodName,
    pub level: CodeLevel,
    pub bytes: u32,
}

impl<'a> Fates<'a> {
    /// `None` if the cache holds no compiled method.
    pub fn of(training: &'a Training, run: &'a ProductionRun, filter: &Filter) -> Option<Self> {
        let empty = |level| LevelFates {
            level,
            stored: 0,
            never_used: 0,
            failed: 0,
            loaded: 0,
            thrown_out: 0,
        };
        let mut levels = training.has_stored_code().then(|| CodeLevel::ALL.map(empty))?;
        let logged: HashMap<_, _> = (run.stored_code.iter())
            .map(|((it, level), fate)| (((&*it.name, it.bytecode_size), *level), fate))
            .collect();
        let methods = training.all_methods().filter(|it| filter.admits(&it.name));
        let mut all =
            Vec::from_iter(methods.flat_map(|method| {
                method.stored_code.iter().flatten().map(move |it| (method, it))
            }));
        all.sort_by_key(|(_, code)| Reverse(code.bytes));

        let (mut never_used, mut by_reason) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (method, code) in all {
            let (counts, fate) =
                (&mut levels[code.level.index()], logged.get(&(method.as_logged(), code.level)));
            let code = Code { method: &method.name, level: code.level, bytes: code.bytes };
            counts.stored += 1;
            match fate {
                None => {
                    counts.never_used += 1;
                    never_used.push(code);
                }
                Some(Fate::Failed(reason)) => {
                    counts.failed += 1;
                    by_reason.entry((true, &**reason)).or_default().push(code);
                }
                Some(Fate::Loaded) => counts.loaded += 1,
                Some(Fate::ThrownOut(reason)) => {
                    counts.loaded += 1;
                    counts.thrown_out += 1;
                    by_reason.entry((false, &**reason)).or_default().push(code);
                }
            }
        }
        let group = |((is_load, reason), code): (_, Vec<_>)| ForOneReason {
            reason,
            is_load,
            total: code.len(),
            code,
        };
        let mut groups = Vec::from_iter(by_reason.into_iter().map(group));
        groups.sort_by_key(|it| Reverse(it.total));
        let (failed, thrown_out) = groups.into_iter().partition(|it| it.is_load);
        Some(Self { levels, thrown_out, failed, never_used })
    }

    /// Every list of code.
    pub fn lists(&mut self) -> impl Iterator<Item = &mut Vec<Code<'a>>> {
        let groups = self.thrown_out.iter_mut().chain(&mut self.failed);
        groups.map(|it| &mut it.code).chain([&mut self.never_used])
    }
}
