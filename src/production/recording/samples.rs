//! Where a production run spent its time, as a flight recording shows it.

use foldhash::HashMap;

use crate::training::MethodName;

/// The samples of a flight recording, added up by method.
#[derive(Debug, Clone, Default)]
pub struct Recording {
    /// What errors call it.
    pub(crate) name: String,
    pub(crate) samples: u64,
    /// How many samples with a Java method on top lack their outer frames.
    pub(crate) truncated: u64,
    pub(crate) methods: Vec<SampledMethod>,
    /// By the method on top, and a method anywhere on the same stack. The core of the JDK is left out as a caller.
    pub(crate) routes: HashMap<(MethodIndex, MethodIndex), u64>,
    /// There were too many routes, so some callers have too few samples.
    pub(crate) lacks_routes: bool,
    /// If it is the sum of several files, each of them.
    pub(crate) files: Vec<Recording>,
    /// How many chunks were left out, because an earlier file had them.
    pub(crate) repeated_chunks: usize,
}

/// The events that are samples, the most telling first. Two kinds would count the same time twice, so only one is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SampleKind {
    Execution,
    CpuTime,
    WallClock,
}

impl SampleKind {
    pub const ALL: [Self; 3] = [Self::Execution, Self::CpuTime, Self::WallClock];

    pub fn is_better_than(self, other: Option<Self>) -> bool {
        other.is_none_or(|other| self < other)
    }

    pub fn event(self) -> &'static str {
        match self {
            Self::Execution => "jdk.ExecutionSample",
            Self::CpuTime => "jdk.CPUTimeSample",
            Self::WallClock => "profiler.WallClockSample",
        }
    }
}

/// A place in the methods of a recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MethodIndex(pub u32);

#[derive(Debug, Clone)]
pub(crate) struct SampledMethod {
    pub name: MethodName,
    /// The samples that have it as their top frame.
    pub on_top: u64,
}

impl Recording {
    pub(crate) fn name_of(&self, index: MethodIndex) -> &MethodName {
        &self.methods[index.0 as usize].name
    }
}
