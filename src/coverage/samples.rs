//! How much of production's time went to methods that training knew.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::cause::{Cause, huge_methods};
use crate::error::Result;
use crate::output::Share;
use crate::own::OwnCode;
use crate::production::{MethodIndex, ProductionRun, Recording, fit};
use crate::training::{Filter, MethodName, SourceKind, Training, is_generated, keeps_no_records};

/// With fewer samples, chance alone can move a share by more than five points.
pub(super) const SAMPLES_FOR_A_FIGURE: usize = 400;
/// For a range that holds the true share 95 times in 100.
const STANDARD_DEVIATIONS: f64 = 1.96;

/// A flight recording joined with a cache.
#[derive(Debug)]
pub(crate) struct Samples<'a> {
    pub(crate) total: u64,
    /// Those whose top frame is native code, or whose stack is not recorded. No cache can know them.
    pub(crate) outside_java: u64,
    pub(crate) trained: u64,
    /// Most samples first.
    pub(crate) methods: Vec<Sampled<'a>>,
    /// Those that led to untrained methods, most such samples first.
    pub(crate) own_callers: Vec<Caller<'a>>,
    pub(crate) lacks_routes: bool,
    /// How many samples of the whole recording lack their outer frames.
    pub(crate) truncated: u64,
}

#[derive(Debug)]
pub(crate) struct Sampled<'a> {
    pub name: &'a MethodName,
    pub samples: u64,
    /// Why it has no record, if it has none.
    pub cause: Option<Cause<'a>>,
    /// The own method that most of its samples came through.
    pub own_caller: Option<&'a MethodName>,
}

#[derive(Debug)]
pub(crate) struct Caller<'a> {
    pub name: &'a MethodName,
    pub is_trained: bool,
    /// Those with it anywhere on the stack.
    pub samples: u64,
    /// How many of those samples have a top frame that more training could give a record.
    pub untrained_samples: u64,
}

impl<'a> Samples<'a> {
    pub(super) fn of(
        training: &'a Training,
        recording: &'a Recording,
        log: Option<&'a ProductionRun>,
        only: &Filter,
        own: Option<&OwnCode<'_>>,
    ) -> Result<Self> {
        fit::require_recording(training, recording, own)?;
        let mut dropped = classes_without_records(training);
        let skipped = log.iter().flat_map(|log| &log.skipped);
        dropped.extend(skipped.map(|(class, reason)| (&**class, Cause::Skipped(reason))));
        let huge = huge_methods(training);
        let cause_of = |name: &MethodName| match name.class() {
            _ if huge.contains(&name.class_and_selector()) => Some(Cause::TooBig),
            _ if !training.records_of(name).is_empty() => None,
            class if keeps_no_records(class) => Some(Cause::HiddenClass),
            class if is_generated(class) => Some(Cause::Generated),
            class => Some(dropped.get(class).copied().unwrap_or(Cause::NeverTrained)),
        };
        let mut methods = HashMap::default();
        for (index, it) in (0..).map(MethodIndex).zip(&recording.methods) {
            if it.on_top > 0 && only.admits(&it.name) {
                let (name, samples) = (&it.name, it.on_top);
                methods.insert(
                    index,
                    Sampled { name, samples, cause: cause_of(name), own_caller: None },
                );
            }
        }
        let own_callers = own.map(|own| callers(training, recording, own, &mut methods));

        let mut methods: Vec<_> = methods.into_values().collect();
        methods.sort_by_key(|it| (Reverse(it.samples), it.name));
        let in_java: u64 = methods.iter().map(|it| it.samples).sum();
        let outside_java = if only.patterns().is_empty() { recording.samples - in_java } else { 0 };
        Ok(Self {
            total: in_java + outside_java,
            outside_java,
            trained: methods.iter().filter(|it| it.cause.is_none()).map(|it| it.samples).sum(),
            methods,
            own_callers: own_callers.unwrap_or_default(),
            lacks_routes: recording.lacks_routes,
            truncated: recording.truncated,
        })
    }

    /// The share with a record, among the samples in Java methods.
    pub(crate) fn share(&self) -> Share {
        Share { part: self.trained as usize, whole: (self.total - self.outside_java) as usize }
    }

    /// What the share could be, if there are too few samples for one figure.
    pub(crate) fn range(&self) -> Option<[u8; 2]> {
        (self.share().whole < SAMPLES_FOR_A_FIGURE).then(|| range_of(self.share()))
    }

    /// What the share can be relied on to be, in percent.
    pub(crate) fn at_least(&self) -> f64 {
        self.range().map_or(self.share().percent(), |[least, _]| least.into())
    }
}

/// The least and the most that a share of samples could be, in whole percent.
/// The bounds are those of Wilson's score interval.
pub(super) fn range_of(Share { part, whole }: Share) -> [u8; 2] {
    let (hits, count, z) = (part as f64, whole as f64, STANDARD_DEVIATIONS);
    let middle = hits + z * z / 2.0;
    let spread = z * (hits * (count - hits) / count.max(1.0) + z * z / 4.0).sqrt();
    let percent = |bound: f64| (100.0 * bound / (count + z * z)).clamp(0.0, 100.0);
    [percent(middle - spread).floor() as u8, percent(middle + spread).ceil() as u8]
}

/// The classes of which this JDK keeps no record, however much they are trained.
fn classes_without_records(training: &Training) -> HashMap<&str, Cause<'_>> {
    let sources = training.sources.iter().flat_map(|sources| &sources.list);
    let drops_custom = training.drops_custom_records();
    let custom = sources.clone().filter(|it| drops_custom && it.kind == SourceKind::CustomLoaders);
    let custom = custom.flat_map(|it| it.known_classes()).map(|it| (it, Cause::CustomLoader));
    let left_out: HashSet<_> =
        sources.filter(|it| it.cannot_be_cached()).filter_map(|it| it.source.as_ref()).collect();
    let jars = training.jars.list.iter().filter(|jar| left_out.contains(&jar.path));
    custom
        .chain(jars.flat_map(|jar| &jar.classes).map(|it| (it.as_str(), Cause::JarLeftOut)))
        .collect()
}

/// Also gives each method its own caller.
fn callers<'a>(
    training: &Training,
    recording: &'a Recording,
    own: &OwnCode<'_>,
    methods: &mut HashMap<MethodIndex, Sampled<'a>>,
) -> Vec<Caller<'a>> {
    let mut callers = HashMap::default();
    for (index, method) in (0..).map(MethodIndex).zip(&recording.methods) {
        let (name, class) = (&method.name, method.name.class());
        if own.has_class(class) && !is_generated(class) {
            let is_trained = !training.records_of(name).is_empty();
            callers.insert(index, Caller { name, is_trained, samples: 0, untrained_samples: 0 });
        }
    }
    let mut routes = Vec::new();
    for (&(top, through), &samples) in &recording.routes {
        if let (Some(method), Some(caller)) = (methods.get(&top), callers.get_mut(&through)) {
            caller.samples += samples;
            caller.untrained_samples +=
                if method.cause == Some(Cause::NeverTrained) { samples } else { 0 };
            routes.push((top, through, samples));
        }
    }
    // If two callers are on the same stacks, the one that does less else says more. The best comes last.
    routes.retain(|(top, through, _)| top != through);
    routes.sort_by_key(|(_, through, samples)| {
        (*samples, Reverse(callers[through].samples), Reverse(callers[through].name))
    });
    for (top, through, _) in routes {
        methods.entry(top).and_modify(|it| it.own_caller = Some(recording.name_of(through)));
    }
    let mut callers: Vec<_> = callers.into_values().filter(|it| it.untrained_samples > 0).collect();
    callers.sort_by_key(|it| (Reverse(it.untrained_samples), it.samples, it.name));
    callers
}
