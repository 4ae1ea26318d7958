//! One method in a snapshot. What is left out is derived; what is given must agree.

use std::cmp::Reverse;

use serde::Deserialize;

use super::document::{Record, WrittenCompile, flags_of};
use super::error::{BadSnapshot, Contradiction};
use crate::error::Error;
use crate::training::level::{Level, LevelSet};
use crate::training::method::{CompileId, Counts, Method, Traits};

/// Stands for a compile id that was left out, until the record's position is known.
const NO_ID: CompileId = CompileId(0);

/// A record that agrees with itself. It is checked while parsing, so that an error has a line.
#[derive(Deserialize)]
#[serde(try_from = "Record")]
pub(crate) struct CheckedRecord(Method);

impl CheckedRecord {
    pub fn method(&self) -> &Method {
        &self.0
    }

    pub(super) fn into_method(mut self, position: u32) -> Method {
        for id in self.0.slots.iter_mut().flatten().filter(|id| **id == NO_ID) {
            *id = CompileId(position);
        }
        self.0
    }
}

impl TryFrom<Record> for CheckedRecord {
    type Error = Error;

    fn try_from(record: Record) -> Result<Self, Error> {
        let name = record.method.clone();
        complete(record)
            .map(Self)
            .map_err(|why| BadSnapshot::Record(name.as_str().into(), why).into())
    }
}

fn complete(record: Record) -> Result<Method, Contradiction> {
    let counts =
        Counts { invocations: record.invocations.unwrap_or(0), loops: record.loops.unwrap_or(0) };
    let mut method = Method {
        slots: slots(&record)?,
        name: record.method,
        loader: record.loader,
        bytecode_size: record.bytecode_size,
        traits: Traits::default(),
        levels_seen: LevelSet::default(),
        counts: Some(counts),
        profile_counts: record.profile_counts.or(record.profile.is_some().then_some(counts)),
        inline_sizes: record.inline_sizes,
        inline_size_count: record.inline_size_count,
        dependencies: record.dependencies,
        profile: record.profile,
        stored_code: record.stored_code,
    };
    method.stored_code.iter_mut().for_each(|code| code.sort_by_key(|it| it.level));
    for (flag, is_set) in flags_of(&mut method.traits) {
        *is_set = record.flags.contains(&flag);
    }
    method.levels_seen = match record.levels_seen {
        Some(levels) if levels.contains(&Level::NONE) => {
            return Err(Contradiction::SeenAtTierZero);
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
        Err(Contradiction::TopLevel { stated: stated.number(), reached: top.number() })
    } else if let Some(stated) = record.highest_level.filter(|&stated| stated != highest) {
        Err(Contradiction::HighestLevel { stated: stated.number(), reached: highest.number() })
    } else if let Some(compile) =
        method.compiles().find(|compile| !method.levels_seen.contains(compile.level))
    {
        Err(Contradiction::UnseenCompile(compile.level.number()))
    } else if top != Level::C2
        && !(method.inline_sizes.is_empty() && method.dependencies.is_empty())
    {
        Err(Contradiction::ListsWithoutC2)
    } else if method.stored_code().unwrap_or_default().len() > method.stored_levels().iter().count()
    {
        Err(Contradiction::CodeTwice)
    } else if !method.has_code() && method.bytecode_size > 0 {
        Err(Contradiction::CodeWithoutBody)
    } else {
        Ok(method)
    }
}

fn slots(record: &Record) -> Result<[Option<CompileId>; 4], Contradiction> {
    let implied = record
        .highest_top_level
        .filter(|&top| top != Level::NONE)
        .map(|level| WrittenCompile { level, id: None });
    let mut slots = [None; 4];
    for compile in record.compiles.as_deref().unwrap_or(implied.as_slice()) {
        let slot = compile.level.index().checked_sub(1).ok_or(Contradiction::CompiledAtTierZero)?;
        if slots[slot].replace(compile.id.map_or(NO_ID, |id| CompileId(id.get()))).is_some() {
            return Err(Contradiction::TwoCompiles(compile.level.number()));
        }
    }
    Ok(slots)
}
