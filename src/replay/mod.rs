//! What a stock JDK does with the training data in production.

mod log;
mod policy;

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

pub(crate) use self::log::ProductionLog;
pub(crate) use self::policy::{Prediction, unmodelled};
use crate::pattern::Filter;
use crate::training::{ClassName, Loader, Method, MethodName, Training};

#[derive(Debug, Serialize)]
pub(crate) struct Replay<'t> {
    pub warning: Option<String>,
    /// Present with a production log. The lists then hold only what still waits.
    pub log: Option<LogTally>,
    /// Application classes first, then by how many methods wait.
    pub classes: Vec<AwaitedClass<'t>>,
    pub methods: Vec<Replayed<'t>>,
}

/// What became of the methods that are due an early C2 compile.
#[derive(Debug, Default, Serialize)]
pub(crate) struct LogTally {
    pub released: usize,
    pub waiting: usize,
    /// Their own class was never initialised, so they never ran.
    pub never_run: usize,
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
        let hottest_first =
            crate::listing::Methods::of(training, |method| filter.admits(&method.name)).methods;
        let mut tally = LogTally::default();
        let mut classes = HashMap::default();
        let mut methods = Vec::new();
        for method in hottest_first {
            let prediction = Prediction::of(method);
            let waits_for = match log.map(|log| still_awaited(method, log)) {
                None => awaited(method).collect(),
                Some(_) if !prediction.early_c2 => continue,
                Some(Some(missing)) if !missing.is_empty() => missing,
                Some(unblocked) => {
                    *(if unblocked.is_some() {
                        &mut tally.released
                    } else {
                        &mut tally.never_run
                    }) += 1;
                    continue;
                }
            };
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
        tally.waiting = methods.len();

        let mut classes: Vec<_> = classes.into_values().collect();
        classes.sort_by_key(|it| {
            (!it.loader.is_application(), Reverse(it.waiting_methods), it.class, it.loader)
        });
        Self { warning: unmodelled(training), log: log.map(|_| tally), classes, methods }
    }
}
