//! What a stock JDK does with the training data in production.

mod blame;
mod policy;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Serialize;

pub(crate) use self::blame::is_to_blame;
pub(crate) use self::policy::{Prediction, unmodelled};
use crate::analysis::listing::Methods;
use crate::model::pattern::Filter;
use crate::model::training::{ClassName, Loader, Method, MethodName, Training};
pub(crate) use crate::read::log::ProductionLog;

#[derive(Debug, Serialize)]
pub(crate) struct Replay<'t> {
    pub warning: Option<String>,
    /// Present with a production log. The lists then hold only the classes to blame, and what waits for them.
    pub log: Option<LogTally<'t>>,
    /// Application classes first, then by how many methods wait.
    pub classes: Vec<AwaitedClass<'t>>,
    pub methods: Vec<Replayed<'t>>,
}

/// What became of the methods that are due an early C2 compile.
#[derive(Debug, Default, Serialize)]
pub(crate) struct LogTally<'t> {
    pub released: usize,
    pub waiting: usize,
    /// Their own class was never initialised, so they never ran.
    pub never_run: usize,
    /// They wait only for `jvm_classes`.
    pub held_by_jvm: usize,
    /// Missing in production and not blamed: most likely the JVM's own work initialised them in training.
    pub jvm_classes: BTreeSet<&'t ClassName>,
}

impl<'t> LogTally<'t> {
    /// Counts a method in, and returns the classes to blame for it.
    fn count(&mut self, method: &'t Method, log: &ProductionLog) -> Vec<(Loader, &'t ClassName)> {
        let Some(missing) = still_awaited(method, log) else {
            self.never_run += 1;
            return Vec::new();
        };
        let (blamed, excused): (Vec<_>, Vec<_>) =
            missing.into_iter().partition(|&(loader, class)| is_to_blame(method, loader, class));
        match (blamed.is_empty(), excused.is_empty()) {
            (false, _) => self.waiting += 1,
            (true, false) => self.held_by_jvm += 1,
            (true, true) => self.released += 1,
        }
        self.jvm_classes.extend(excused.into_iter().map(|(_, class)| class));
        blamed
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct AwaitedClass<'t> {
    pub class: &'t ClassName,
    pub loader: Loader,
    pub waiting_methods: usize,
    pub hottest_waiting: &'t MethodName,
}

#[derive(Debug, Serialize)]
pub(crate) struct Replayed<'t> {
    pub method: &'t MethodName,
    pub loader: Loader,
    pub profiled_count: u64,
    #[serde(flatten)]
    pub prediction: Prediction,
    pub waits_for: Vec<&'t ClassName>,
}

/// The classes between a method and its early C2 compile, the application's first.
pub(crate) fn awaited(method: &Method) -> impl Iterator<Item = (Loader, &ClassName)> {
    let groups =
        Prediction::of(method).early_c2.then_some(&method.dependencies).into_iter().flatten();
    groups.flat_map(|(&loader, classes)| classes.iter().map(move |class| (loader, class)))
}

/// Those of them that a production run never initialised. `None` if the method itself never ran.
pub(crate) fn still_awaited<'t>(
    method: &'t Method,
    log: &ProductionLog,
) -> Option<Vec<(Loader, &'t ClassName)>> {
    let missing = awaited(method).filter(|(_, class)| !log.initialised(class.as_str()));
    log.initialised(method.name.class()).then(|| missing.collect())
}

impl<'t> Replay<'t> {
    pub fn of(training: &'t Training, filter: &Filter, log: Option<&ProductionLog>) -> Self {
        let hottest_first = Methods::of(training, |method| filter.admits(&method.name)).methods;
        let mut tally = LogTally::default();
        let mut classes = HashMap::default();
        let mut methods = Vec::new();
        for method in hottest_first {
            let prediction = Prediction::of(method);
            let waits_for = match log {
                None => awaited(method).collect(),
                Some(log) if prediction.early_c2 => tally.count(method, log),
                Some(_) => Vec::new(),
            };
            if log.is_some() && waits_for.is_empty() {
                continue;
            }
            for &(loader, class) in &waits_for {
                let first = AwaitedClass {
                    class,
                    loader,
                    waiting_methods: 0,
                    hottest_waiting: &method.name,
                };
                classes.entry((loader, class)).or_insert(first).waiting_methods += 1;
            }
            methods.push(Replayed {
                method: &method.name,
                loader: method.loader,
                profiled_count: method.profiled_count(),
                prediction,
                waits_for: waits_for.into_iter().map(|(_, class)| class).collect(),
            });
        }

        let mut classes: Vec<_> = classes.into_values().collect();
        classes.sort_by_key(|it| {
            (!it.loader.is_application(), Reverse(it.waiting_methods), it.class, it.loader)
        });
        Self { warning: unmodelled(training), log: log.map(|_| tally), classes, methods }
    }
}
