//! What could not be read with certainty, and is therefore never guessed.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Section, Training};
use crate::error::{Error, ErrorKind, Result};
use crate::model::contents::Contents;
use crate::model::file::Untrained;

/// Something that every record has, unless the layout leaves its field open.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fact {
    /// Invocations and loops, and whether there is a stored profile
    Counts,
    /// Which methods are getters and setters
    TrivialMethods,
    /// Which methods are intrinsic, or must or must not be inlined
    InliningFlags,
    /// A profile's totals of traps and decompiles
    TrapCounts,
}

impl Fact {
    pub(crate) const ALL: [Self; 4] =
        [Self::Counts, Self::TrivialMethods, Self::InliningFlags, Self::TrapCounts];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Fact(Fact),
    Section(Section),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fact(fact) => fact.serialize(f),
            Self::Section(section) => section.fmt(f),
        }
    }
}

/// How a run was read from its cache. A snapshot does not keep it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    pub is_inferred: bool,
    pub file_size: Option<u64>,
    /// Set if the file was read for its contents, and holds no training data.
    pub untrained: Option<Untrained>,
    /// The parts that cannot be read, each with the layout's keys that are open.
    pub open_fields: BTreeMap<Part, Vec<String>>,
}

/// Two runs with the same data are equal, however they were read.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Training {
    /// What could not be read. Such a count reads as 0, and an analysis that needs it is an error.
    pub fn unavailable(&self) -> impl Iterator<Item = Fact> {
        self.unavailable.iter().copied()
    }

    /// Refuses to answer from a run that lacks what the answer needs.
    pub(crate) fn require(&self, needed: &[Section]) -> Result<()> {
        let missing: Vec<_> =
            needed.iter().copied().filter(|&section| !self.has_section(section)).collect();
        if let (Some(why), [section, ..]) = (&self.origin.untrained, &missing[..])
            && !self.origin.open_fields.contains_key(&Part::Section(*section))
        {
            return Err(Error::new(
                ErrorKind::Untrained,
                format!("its {section} cannot be read: {why}"),
            ));
        }
        let mut parts = missing.iter().map(|&section| Part::Section(section));
        match parts.find(|part| self.origin.open_fields.contains_key(part)) {
            Some(part) => Err(self.unreadable(part)),
            None if missing.is_empty() => Ok(()),
            None => Err(Error::missing_sections(missing)),
        }
    }

    pub(crate) fn require_contents(&self) -> Result<&Contents> {
        self.require(&[Section::Contents])?;
        self.contents().ok_or_else(|| Error::missing_sections(vec![Section::Contents]))
    }

    pub(crate) fn require_facts(&self, needed: &[Fact]) -> Result<()> {
        let missing = needed.iter().find(|fact| self.unavailable.contains(fact));
        missing.map_or(Ok(()), |&fact| Err(self.unreadable(Part::Fact(fact))))
    }

    fn unreadable(&self, part: Part) -> Error {
        Error::unreadable(part, self.origin.open_fields.get(&part).map_or(&[], Vec::as_slice))
    }
}
