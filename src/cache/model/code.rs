//! The machine code that a cache stores.

/// What the code region holds, and what that code was generated for.
#[derive(Debug, Clone)]
pub(crate) struct CodeNeeds {
    /// How many there are of each kind, such as `adapters`.
    pub counts: Vec<(String, u32)>,
    /// How many entries are compiled methods. `None` if the region cannot be proved.
    pub methods: Option<usize>,
    /// `None` for a CPU family or a build whose settings are at unknown places.
    pub settings: Option<CodeSettings>,
    pub cpu: Cpu,
    /// Training had `-XX:+AOTCompatibleOopCompression`, so the code suits a heap of any size.
    pub suits_any_heap: bool,
    /// The start of the region, which records the flags of training.
    pub head: Vec<u8>,
}

#[derive(Debug, Clone)]
pub(crate) struct CodeSettings {
    pub collector: Option<Collector>,
    /// Where the JDK compares it.
    pub has_oop_base: Option<bool>,
    /// `None` if it cannot be read.
    pub oop_shift: Option<u32>,
    /// Where the JDK compares them.
    pub assertions: Option<Assertions>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Assertions {
    /// `-ea`
    pub user: bool,
    /// `-esa`
    pub system: bool,
}

/// What the cache says of the CPU that it was made on.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cpu {
    /// The JVM runs the code on any CPU, whether it can or not.
    NotRecorded,
    /// The JVM compares them. `None` if they cannot be read for this CPU family or build.
    Features(Option<Vec<String>>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Collector {
    Serial,
    Parallel,
    G1,
    Epsilon,
    Z,
    Shenandoah,
}

impl Collector {
    /// In the order of their numbers in a cache, which start at 1.
    pub const ALL: [Self; 6] =
        [Self::Serial, Self::Parallel, Self::G1, Self::Epsilon, Self::Z, Self::Shenandoah];

    pub fn flag(self) -> &'static str {
        match self {
            Self::Serial => "UseSerialGC",
            Self::Parallel => "UseParallelGC",
            Self::G1 => "UseG1GC",
            Self::Epsilon => "UseEpsilonGC",
            Self::Z => "UseZGC",
            Self::Shenandoah => "UseShenandoahGC",
        }
    }
}
