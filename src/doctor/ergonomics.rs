//! What the JVM derives from its options: the collector, the heap's size and the form of oops.

use crate::cache::{Checks, Collector, FlagValue};
use crate::deployment::JvmOptions;

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
/// No heap starts below this address.
const HEAP_BASE: u64 = 2 * GIB;

/// Why oops are not compressed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum WideOops {
    Flag,
    Zgc,
    /// Both in bytes.
    Heap {
        size: u64,
        limit: u64,
    },
}

pub(super) struct Ergonomics<'a> {
    pub options: &'a JvmOptions,
    pub checks: &'a Checks,
}

impl Ergonomics<'_> {
    pub fn named_collectors(&self) -> Vec<Collector> {
        let is_on = |flag| self.options.switch(flag) == Some(true);
        let is_named = |it: &Collector| {
            is_on(it.flag()) || (*it == Collector::Parallel && is_on("AggressiveHeap"))
        };
        Collector::ALL.into_iter().filter(is_named).collect()
    }

    pub fn collector(&self) -> Collector {
        let is_small = self.checks.one_cpu_gets_serial
            && self.options.number("ActiveProcessorCount") == Some(1)
            && self.options.switch("AlwaysActAsServerClassMachine") != Some(true);
        let by_default = if is_small { Collector::Serial } else { Collector::G1 };
        self.named_collectors().first().copied().unwrap_or(by_default)
    }

    pub fn collector_depends_on_machine(&self) -> bool {
        self.checks.one_cpu_gets_serial
            && self.named_collectors().is_empty()
            && self.collector() == Collector::G1
    }

    /// The largest size, if the options alone decide it.
    pub fn heap(&self) -> Option<u64> {
        let most =
            self.options.number("ErgoHeapSizeLimit").filter(|&it| it > 0).unwrap_or(u64::MAX);
        let share = || Some(most.min((self.max_ram()? as f64 * self.share_of_memory()) as u64));
        let heap = self
            .options
            .number("MaxHeapSize")
            .or_else(share)
            .filter(|_| self.options.calculated_heap.is_none());
        let least = ["InitialHeapSize", "MinHeapSize"].map(|flag| self.options.number(flag));
        let least = least.into_iter().flatten().max();
        heap.max(least.filter(|&least| heap.is_some() || least > self.oop_limit()))
    }

    /// If the heap follows the machine's memory: the memory at which it outgrows compressed oops.
    pub fn memory_limit(&self) -> Option<u64> {
        if let Some(heap) = self.options.calculated_heap {
            return self.wide_oops().is_none().then(|| heap.memory_for(self.oop_limit()));
        }
        let shares = ["MaxRAMPercentage", "MinRAMPercentage", "InitialRAMPercentage"];
        let is_a_share = shares.iter().any(|flag| self.options.value(flag).is_some());
        let is_open = self.heap().is_none() && self.options.switch("UseCompressedOops").is_none();
        (is_a_share && is_open && self.wide_oops().is_none())
            .then(|| (self.oop_limit() as f64 / self.share_of_memory()) as u64)
    }

    pub fn wide_oops(&self) -> Option<WideOops> {
        let (asked, limit) = (self.options.switch("UseCompressedOops"), self.oop_limit());
        // Asked to compress, the JVM shrinks a heap that it sized itself.
        let may_shrink = asked == Some(true) && self.options.number("MaxHeapSize").is_none();
        match self.heap() {
            _ if self.collector() == Collector::Z => Some(WideOops::Zgc),
            _ if asked == Some(false) => Some(WideOops::Flag),
            Some(size) if size > limit && !may_shrink => Some(WideOops::Heap { size, limit }),
            _ => None,
        }
    }

    /// Whether compressed oops have a base, and their shift. It follows from where the heap fits.
    pub fn oop_encoding(&self) -> Option<(bool, u32)> {
        let base = self.options.number("HeapBaseMinAddress").unwrap_or(0).max(HEAP_BASE);
        // From such a base, a heap of any size needs the shift.
        let end = self.heap().or((base >= 4 * GIB).then_some(1))?.saturating_add(base);
        let shift = if end <= 4 * GIB { 0 } else { self.alignment().max(1).ilog2() };
        Some((end > self.oop_reach(), shift))
    }

    /// The value that a compared flag ends up with.
    pub fn flag(&self, name: &str, default: FlagValue) -> FlagValue {
        let options = self.options;
        let is_off = |flag| options.switch(flag) == Some(false);
        let default = match name {
            "UseCompactObjectHeaders"
                if self.checks.flags.contains_key("UseCompressedClassPointers")
                    && is_off("UseCompressedClassPointers") =>
            {
                return FlagValue::Switch(false);
            }
            "TypeProfileLevel" if is_off("UseTypeSpeculation") => FlagValue::Number(0),
            "TypeProfileWidth" if self.uses_graal() => FlagValue::Number(8),
            _ => default,
        };
        let given = match default {
            FlagValue::Switch(_) => options.switch(name).map(FlagValue::Switch),
            FlagValue::Number(_) => options.number(name).map(FlagValue::Number),
        };
        given.unwrap_or(default)
    }

    pub fn uses_graal(&self) -> bool {
        ["UseJVMCICompiler", "UseGraalJIT"].iter().any(|it| self.options.switch(it) == Some(true))
    }

    fn max_ram(&self) -> Option<u64> {
        self.options.number("MaxRAM").filter(|_| self.checks.reads_max_ram)
    }

    fn share_of_memory(&self) -> f64 {
        let percent = self.options.value("MaxRAMPercentage").and_then(|text| text.parse().ok());
        percent.unwrap_or(25.0) / 100.0
    }

    fn alignment(&self) -> u64 {
        self.options.number("ObjectAlignmentInBytes").unwrap_or(8)
    }

    fn oop_reach(&self) -> u64 {
        self.alignment().saturating_mul(4 * GIB)
    }

    /// The page that guards null takes one unit of the collector's alignment.
    fn oop_limit(&self) -> u64 {
        let unit = match self.collector() {
            // Any region size that is given makes G1 reckon with its largest.
            Collector::G1 if self.options.number("G1HeapRegionSize").is_some_and(|it| it > 0) => {
                512 * MIB
            }
            Collector::G1 => 32 * MIB,
            Collector::Shenandoah => self.checks.shenandoah_alignment_mb * MIB,
            _ => 2 * MIB,
        };
        self.oop_reach().saturating_sub(unit)
    }
}
