use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::error::BadValue;
use super::level::Level;
use crate::error::Error;

/// The level that a precompiler pass logs. Code of level 1 to 4 is called A1 to A4, and
/// level 5 is A4 code for preloading.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "i64")]
#[schemars(!try_from)]
pub struct CodeLevel(#[schemars(range(min = 1, max = 5))] u8);

impl CodeLevel {
    pub(crate) const ALL: [Self; 5] = [Self(1), Self(2), Self(3), Self(4), Self(5)];
    pub(crate) const A4: Self = Self(4);
    pub(crate) const PRELOAD: Self = Self(5);

    /// The code that stands in for a compile at this tier.
    pub(crate) fn of_tier(tier: Level) -> Self {
        Self(tier.number())
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    /// The number in the JVM's log.
    pub fn number(self) -> u8 {
        self.0
    }
}

impl TryFrom<i64> for CodeLevel {
    type Error = Error;

    fn try_from(number: i64) -> Result<Self, Error> {
        match number {
            1..=5 => Ok(Self(number as u8)),
            _ => Err(BadValue::CodeLevel(number).into()),
        }
    }
}

impl FromStr for CodeLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number: i64 = text
            .trim_start_matches(['A', 'a'])
            .parse()
            .map_err(|_| BadValue::CodeLevelIsNoNumber)?;
        number.try_into()
    }
}

impl fmt::Display for CodeLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PRELOAD { f.write_str("preload") } else { write!(f, "A{}", self.0) }
    }
}

/// The levels at which a rule selects one method, or a cache stores its code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct CodeLevels(u8);

impl CodeLevels {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, level: CodeLevel) -> bool {
        self.0 & (1 << level.0) != 0
    }

    pub fn set(&mut self, level: CodeLevel, is_in: bool) {
        self.0 = self.0 & !(1 << level.0) | u8::from(is_in) << level.0;
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = CodeLevel> {
        CodeLevel::ALL.into_iter().filter(move |&level| self.contains(level))
    }
}

impl FromIterator<CodeLevel> for CodeLevels {
    fn from_iter<I: IntoIterator<Item = CodeLevel>>(levels: I) -> Self {
        Self(levels.into_iter().fold(0, |mask, level| mask | 1 << level.0))
    }
}

impl fmt::Display for CodeLevels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut levels = self.iter();
        match levels.next() {
            None => f.write_str("none"),
            Some(first) => {
                first.fmt(f).and_then(|()| levels.try_for_each(|level| write!(f, "+{level}")))
            }
        }
    }
}

impl Serialize for CodeLevels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
