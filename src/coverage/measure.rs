//! What a share of production is weighed by. docs/warm-up.md has the measurements behind each bound.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    CompileTime,
    /// The size of the compiled methods, where C2's count tenfold. For a log without compile times.
    CompiledCode,
    Samples,
    Classes,
}

impl Measure {
    /// From this share on, more training has nothing to add. A record makes the JVM compile its method sooner,
    /// so a log always shows a higher share than a recording.
    pub fn complete_from_percent(self) -> f64 {
        match self {
            Self::CompileTime | Self::CompiledCode => 97.0,
            Self::Samples => 85.0,
            Self::Classes => 90.0,
        }
    }
}
