use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::error::BadValue;
use crate::error::Error;

/// A compilation tier: 0 is none, 1 to 3 are C1 with no, limited and full profiling, 4 is C2.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "i64")]
#[schemars(!try_from)]
pub struct Level(#[schemars(range(max = 4))] u8);

impl Level {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const SIMPLE: Self = Self(1);
    pub(crate) const LIMITED_PROFILE: Self = Self(2);
    pub(crate) const FULL_PROFILE: Self = Self(3);
    pub(crate) const C2: Self = Self(4);
    pub(crate) const COMPILED: [Self; 4] = [Self(1), Self(2), Self(3), Self(4)];
    pub(crate) const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    /// The number that the JVM's logs print.
    pub fn number(self) -> u8 {
        self.0
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl TryFrom<i64> for Level {
    type Error = Error;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        match number {
            0..=4 => Ok(Self(number as u8)),
            _ => Err(BadValue::Tier(number).into()),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The tiers whose compiles included a method, as their root or inlined: HotSpot's level mask.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LevelSet(u8);

impl LevelSet {
    /// `None` if the mask has a bit that is no tier.
    pub fn from_mask(mask: u32) -> Option<Self> {
        (mask & !0b11110 == 0).then_some(Self(mask as u8))
    }

    pub fn insert(&mut self, level: Level) {
        self.0 |= 1 << level.0;
    }

    pub fn contains(self, level: Level) -> bool {
        self.0 & (1 << level.0) != 0
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Level> {
        Level::COMPILED.into_iter().filter(move |&level| self.contains(level))
    }

    pub fn highest(self) -> Level {
        Level(self.0.checked_ilog2().unwrap_or(0) as u8)
    }
}

impl FromIterator<Level> for LevelSet {
    fn from_iter<I: IntoIterator<Item = Level>>(levels: I) -> Self {
        Self(levels.into_iter().fold(0, |mask, level| mask | 1 << level.0) & !1)
    }
}

impl Serialize for LevelSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
