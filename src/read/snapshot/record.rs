//! One method in a snapshot. What is left out is derived; what is given must agree.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::training::{
    CompileId, Counts, Dependencies, InlineSize, Level, LevelSet, Loader, Method, MethodName,
    Profile, Traits,
};

/// Stands for a compile id that was left out, until the record's position is known.
const NO_ID: CompileId = CompileId(0);

/// The training record of one method.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    method: MethodName,
    #[serde(default)]
    loader: Loader,
    #[serde(default)]
    bytecode_size: u16,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flags: Vec<Flag>,
    /// By default, the highest of `levels_seen`.
    highest_level: Option<Level>,
    /// By default, the highest of `compiles`.
    highest_top_level: Option<Level>,
    /// By default, the tiers of `compiles` and `highest_level`.
    levels_seen: Option<Vec<Level>>,
    /// By default, one at `highest_top_level`.
    compiles: Option<Vec<WrittenCompile>>,
    #[serde(default)]
    invocations: u32,
    #[serde(default)]
    loops: u32,
    /// Present if the method has a stored profile. With a `profile`, the method's counts by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile_counts: Option<Counts>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inline_sizes: Vec<InlineSize>,
    /// The classes that its C2 compile waits for, by loader.
    #[serde(default, skip_serializing_if = "Dependencies::is_empty")]
    dependencies: Dependencies,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile: Option<Box<Profile>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenCompile {
    level: Level,
    /// By default, the record's position in the file.
    id: Option<NonZeroU32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Flag {
    Native,
    Abstract,
    ForceInline,
    DontInline,
    Intrinsic,
    Trivial,
}

fn flags_of(traits: &mut Traits) -> [(Flag, &mut bool); 6] {
    [
        (Flag::Native, &mut traits.is_native),
        (Flag::Abstract, &mut traits.is_abstract),
        (Flag::ForceInline, &mut traits.force_inline),
        (Flag::DontInline, &mut traits.dont_inline),
        (Flag::Intrinsic, &mut traits.is_intrinsic),
        (Flag::Trivial, &mut traits.is_trivial),
    ]
}

impl From<Method> for Record {
    fn from(mut method: Method) -> Self {
        let compiles = method.compiles().map(|compile| WrittenCompile {
            level: compile.level,
            id: NonZeroU32::new(compile.id.0),
        });
        Self {
            highest_level: Some(method.highest_level()),
            highest_top_level: Some(method.highest_top_level()),
            levels_seen: Some(method.levels_seen.iter().collect()),
            compiles: Some(compiles.collect()),
            flags: flags_of(&mut method.traits)
                .into_iter()
                .filter_map(|(flag, is_set)| is_set.then_some(flag))
                .collect(),
            method: method.name,
            loader: method.loader,
            bytecode_size: method.bytecode_size,
            invocations: method.counts.invocations,
            loops: method.counts.loops,
            profile_counts: method.profile_counts,
            inline_sizes: method.inline_sizes,
            dependencies: method.dependencies,
            profile: method.profile,
        }
    }
}

/// A record that agrees with itself. It is checked while parsing, so that an error has a line.
#[derive(Deserialize)]
#[serde(try_from = "Record")]
pub(super) struct Checked(Method);

impl Checked {
    pub fn into_method(mut self, position: u32) -> Method {
        for id in self.0.slots.iter_mut().flatten().filter(|id| **id == NO_ID) {
            *id = CompileId(position);
        }
        self.0
    }
}

impl TryFrom<Record> for Checked {
    type Error = String;

    fn try_from(record: Record) -> Result<Self, String> {
        let name = record.method.clone();
        complete(record)
            .map(Self)
            .map_err(|why| format!("the record of {name} contradicts itself: {why}"))
    }
}

fn complete(record: Record) -> Result<Method, String> {
    let counts = Counts { invocations: record.invocations, loops: record.loops };
    let mut method = Method {
        slots: slots(&record)?,
        name: record.method,
        loader: record.loader,
        bytecode_size: record.bytecode_size,
        traits: Traits::default(),
        levels_seen: LevelSet::default(),
        counts,
        profile_counts: record.profile_counts.or(record.profile.is_some().then_some(counts)),
        inline_sizes: record.inline_sizes,
        dependencies: record.dependencies,
        profile: record.profile,
    };
    for (flag, is_set) in flags_of(&mut method.traits) {
        *is_set = record.flags.contains(&flag);
    }
    method.levels_seen = match record.levels_seen {
        Some(levels) if levels.contains(&Level::NONE) => {
            return Err("levels_seen has 0, which is no compile".into());
        }
        Some(levels) => levels.into_iter().collect(),
        None => {
            method.compiles().map(|compile| compile.level).chain(record.highest_level).collect()
        }
    };
    method.dependencies.retain(|_, classes| !classes.is_empty());
    method.dependencies.values_mut().for_each(|classes| classes.sort_unstable());
    for call in method.profile.iter_mut().flat_map(|profile| &mut profile.calls) {
        call.receivers.sort_by_key(|receiver| Reverse(receiver.count));
    }

    let (top, highest) = (method.highest_top_level(), method.highest_level());
    if let Some(stated) = record.highest_top_level.filter(|&stated| stated != top) {
        Err(format!("highest_top_level is {stated}, but its compiles reach {top}"))
    } else if let Some(stated) = record.highest_level.filter(|&stated| stated != highest) {
        Err(format!("highest_level is {stated}, but its compiles and levels_seen reach {highest}"))
    } else if let Some(compile) =
        method.compiles().find(|compile| !method.levels_seen.contains(compile.level))
    {
        Err(format!("it has a tier {} compile, which levels_seen lacks", compile.level))
    } else if top != Level::C2
        && !(method.inline_sizes.is_empty() && method.dependencies.is_empty())
    {
        Err("inline_sizes and dependencies belong to a tier 4 compile, and it has none".into())
    } else if !method.has_code() && method.bytecode_size > 0 {
        Err("it has bytecodes, and is native or abstract".into())
    } else {
        Ok(method)
    }
}

fn slots(record: &Record) -> Result<[Option<CompileId>; 4], String> {
    let implied = record
        .highest_top_level
        .filter(|&top| top != Level::NONE)
        .map(|level| WrittenCompile { level, id: None });
    let mut slots = [None; 4];
    for compile in record.compiles.as_deref().unwrap_or(implied.as_slice()) {
        let slot =
            compile.level.index().checked_sub(1).ok_or("a compile is of tier 1 to 4, not 0")?;
        if slots[slot].replace(compile.id.map_or(NO_ID, |id| CompileId(id.get()))).is_some() {
            return Err(format!(
                "it has two tier {} compiles, and only the last is kept",
                compile.level
            ));
        }
    }
    Ok(slots)
}
