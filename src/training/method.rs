use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::class::Loader;
use super::code_level::{CodeLevel, CodeLevels};
use super::level::{Level, LevelSet};
use super::name::{ClassName, MethodName};
use super::profile::Profile;
use super::stored_code::StoredCode;

/// The training record of one method.
#[derive(Debug, Clone, PartialEq)]
pub struct Method {
    pub(crate) name: MethodName,
    pub(crate) loader: Loader,
    pub(crate) bytecode_size: u16,
    pub(crate) traits: Traits,
    pub(crate) levels_seen: LevelSet,
    /// Its last top-level compile at each of the tiers 1 to 4.
    pub(crate) slots: [Option<CompileId>; 4],
    /// `None` if they are unavailable.
    pub(crate) counts: Option<Counts>,
    /// The counters of the stored profile, if there is one.
    pub(crate) profile_counts: Option<Counts>,
    /// In the order in which C2 asked for them.
    pub(crate) inline_sizes: Vec<InlineSize>,
    /// The length of that list, which is read also where the list is not. `None` without a C2 compile, or if it is not known.
    pub(crate) inline_size_count: Option<u32>,
    pub(crate) dependencies: Dependencies,
    pub(crate) profile: Option<Box<Profile>>,
    /// `None` if the cache holds no compiled method.
    pub(crate) stored_code: Option<Box<[StoredCode]>>,
}

/// The classes that must be initialised before the stored C2 compile is repeated, by loader.
pub(crate) type Dependencies = BTreeMap<Loader, Vec<ClassName>>;

impl Method {
    /// Spelled `java.lang.String::indexOf(II)I`. Two loaders can each have a method of one name.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The loader of its class.
    pub fn loader(&self) -> Loader {
        self.loader
    }

    /// The highest tier that compiled it, on its own or inlined into another method.
    pub fn highest_level(&self) -> Level {
        self.levels_seen.highest()
    }

    /// The highest tier that compiled it on its own.
    pub fn highest_top_level(&self) -> Level {
        Level::ALL[self.slots.iter().rposition(Option::is_some).map_or(0, |slot| slot + 1)]
    }

    /// Invocations plus loop iterations. Tiers 1 and 4 do not count, so this is no call count.
    pub fn profiled_count(&self) -> u64 {
        self.counts.map_or(0, Counts::total)
    }

    /// The size of its bytecodes, in bytes.
    pub fn bytecode_size(&self) -> u16 {
        self.bytecode_size
    }

    /// The two parts of its profiled count. `None` if they are [unavailable](crate::Training::unavailable).
    pub fn counts(&self) -> Option<Counts> {
        self.counts
    }

    /// The tiers that compiled it or inlined it, lowest first.
    pub fn levels_seen(&self) -> impl Iterator<Item = Level> + use<> {
        self.levels_seen.iter()
    }

    /// The callee sizes that its C2 compile saw. Empty without [`Section::InlineSizes`](crate::Section).
    pub fn inline_sizes(&self) -> &[InlineSize] {
        &self.inline_sizes
    }

    /// Its stored profile. `None` also without [`Section::Profiles`](crate::Section).
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_deref()
    }

    /// Its last compile of its own at each tier, lowest first.
    pub fn compiles(&self) -> impl DoubleEndedIterator<Item = Compile> + use<> {
        let slots = Level::COMPILED.into_iter().zip(self.slots);
        slots.filter_map(|(level, id)| Some(Compile { level, id: id? }))
    }

    /// Its code in the cache, lowest level first. `None` if the cache holds no compiled method.
    pub fn stored_code(&self) -> Option<&[StoredCode]> {
        self.stored_code.as_deref()
    }

    pub(crate) fn stored_levels(&self) -> CodeLevels {
        self.stored_code.iter().flatten().map(|it| it.level).collect()
    }

    pub(crate) fn stored_at(&self, level: CodeLevel) -> Option<&StoredCode> {
        self.stored_code.iter().flatten().find(|it| it.level == level)
    }

    pub(crate) fn compile_at(&self, level: Level) -> Option<CompileId> {
        self.slots[level.index().checked_sub(1)?]
    }

    /// The id of its earliest compile that the cache keeps.
    pub(crate) fn first_compile_id(&self) -> Option<CompileId> {
        self.slots.iter().flatten().min().copied()
    }

    /// All that a log of compiles says to tell it from other methods.
    pub(crate) fn as_logged(&self) -> (&str, u16) {
        (self.name.without_descriptor(), self.bytecode_size)
    }

    pub(crate) fn has_code(&self) -> bool {
        !self.traits.is_native && !self.traits.is_abstract
    }

    pub(crate) fn is_in_c2_code(&self) -> bool {
        self.levels_seen.contains(Level::C2)
    }

    pub(crate) fn is_only_inlined_by_c2(&self) -> bool {
        self.is_in_c2_code() && self.highest_top_level() < Level::C2
    }

    /// By name. The counts and ids tell apart the methods that custom loaders give one name.
    pub(crate) fn by_identity(&self, other: &Self) -> Ordering {
        let rest = |method: &Self| {
            (method.loader, method.slots, method.profiled_count(), method.highest_level())
        };
        self.name.cmp(&other.name).then_with(|| rest(self).cmp(&rest(other)))
    }

    /// A sort key that puts the hottest method first: by level, then by profiled count.
    pub(crate) fn hottest_first(&self) -> Reverse<(Level, Level, u64)> {
        Reverse((self.highest_level(), self.highest_top_level(), self.profiled_count()))
    }
}

/// The keys that `aotscope methods --format json` prints.
impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct("Method", 10)?;
        record.serialize_field("method", &self.name)?;
        record.serialize_field("loader", &self.loader)?;
        record.serialize_field("bytecode_size", &self.bytecode_size)?;
        record.serialize_field("highest_level", &self.highest_level())?;
        record.serialize_field("highest_top_level", &self.highest_top_level())?;
        record.serialize_field("levels_seen", &self.levels_seen)?;
        record.serialize_field("compiles", &self.compiles().collect::<Vec<_>>())?;
        record.serialize_field("invocations", &self.counts.map(|it| it.invocations))?;
        record.serialize_field("loops", &self.counts.map(|it| it.loops))?;
        record.serialize_field("profiled_count", &self.counts.map(Counts::total))?;
        if let Some(code) = &self.stored_code {
            record.serialize_field("stored_code", code)?;
        }
        record.end()
    }
}

/// What the compilers ask about a method besides its size.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub is_native: bool,
    pub is_abstract: bool,
    pub force_inline: bool,
    pub dont_inline: bool,
    /// The JVM knows it by name and may put code of its own in its place.
    pub is_intrinsic: bool,
    /// An accessor or a constant getter, which always goes to tier 1.
    pub is_trivial: bool,
}

/// The number that `-XX:+PrintCompilation` gave a compile in the training run.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub(crate) struct CompileId(pub u32);

impl fmt::Display for CompileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A top-level compile: one with the method as its root.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Compile {
    pub(crate) level: Level,
    pub(crate) id: CompileId,
}

impl Compile {
    /// Its tier.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The number that `-XX:+PrintCompilation` gave it in training.
    pub fn id(&self) -> u32 {
        self.id.0
    }
}

/// What the interpreter and tiers 2 and 3 counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Counts {
    pub(crate) invocations: u32,
    pub(crate) loops: u32,
}

impl Counts {
    pub(crate) fn total(self) -> u64 {
        u64::from(self.invocations) + u64::from(self.loops)
    }

    /// How often it was entered.
    pub fn invocations(&self) -> u32 {
        self.invocations
    }

    /// How often it took a backward branch.
    pub fn loops(&self) -> u32 {
        self.loops
    }
}

/// What C2 was told when it asked how big a callee's own C2 code was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InlineSize {
    /// Null if its class was left out of the cache.
    pub(crate) callee: Option<MethodName>,
    /// In bytes of machine code; 0 if it had none yet.
    pub(crate) size: u32,
}

impl InlineSize {
    /// `None` if its class was left out of the cache.
    pub fn callee(&self) -> Option<&str> {
        self.callee.as_ref().map(MethodName::as_str)
    }

    /// In bytes of machine code; 0 if it had none yet.
    pub fn size(&self) -> u32 {
        self.size
    }
}
