//! One pass of a rule, as it is typed and as it is used.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::error::BadRule;
use crate::error::{Error, Result};
use crate::expression::{Expression, Purpose};
use crate::files::typed::line_at;
use crate::files::{ByteSize, OneOrMore, Percent, TypedSize};
use crate::training::{CodeLevel, Level};

/// One pass of the precompiler. It takes the methods that meet all of its conditions.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Pass")]
pub(super) struct PassTable {
    /// The level that it logs.
    level: CodeLevel,
    /// The method's highest top-level compile is one of these.
    highest_top_level: Option<OneOrMore<Level>>,
    /// The highest tier that compiled or inlined the method is one of these.
    highest_level: Option<OneOrMore<Level>>,
    /// The method has a top-level compile at one of these tiers.
    compiled_at: Option<OneOrMore<Level>>,
    /// The method's profiled count is at least this.
    #[serde(default)]
    min_count: u64,
    /// A condition in CEL, such as `!trivial && bytecode_size > 35`.
    #[serde(rename = "where")]
    #[schemars(with = "Option<String>")]
    condition: Option<Spanned<String>>,
    /// By default, `smallest-id`.
    order: Option<Order>,
    /// A number in CEL, in place of `order`. The highest comes first, and ties go by name.
    #[schemars(with = "Option<String>")]
    rank: Option<Spanned<String>>,
    /// The pass ends before the first method whose code does not fit.
    budget: Option<Budget>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pass {
    pub level: CodeLevel,
    pub highest_top_level: Option<OneOrMore<Level>>,
    pub highest_level: Option<OneOrMore<Level>>,
    pub compiled_at: Option<OneOrMore<Level>>,
    pub min_count: u64,
    pub condition: Option<Expression>,
    /// With a rank, this only says which compile id is shown.
    pub order: Order,
    pub rank: Option<Expression>,
    pub budget: Option<Budget>,
}

impl PassTable {
    /// `file` is the text that it was read from.
    pub fn into_pass(self, file: &str) -> Result<Pass> {
        if let Some((rank, _)) = self.rank.as_ref().zip(self.order) {
            return Err(Error::new(BadRule::RankAndOrder).at_line(line_at(file, rank.span().start)));
        }
        let expression = |typed: Spanned<String>, purpose| {
            let lines = line_at(file, typed.span().start)..=line_at(file, typed.span().end);
            Expression::new(typed.get_ref(), purpose, Some(lines))
        };
        Ok(Pass {
            level: self.level,
            highest_top_level: self.highest_top_level,
            highest_level: self.highest_level,
            compiled_at: self.compiled_at,
            min_count: self.min_count,
            condition: self.condition.map(|it| expression(it, Purpose::Condition)).transpose()?,
            order: self.order.unwrap_or_default(),
            rank: self.rank.map(|it| expression(it, Purpose::Rank)).transpose()?,
            budget: self.budget,
        })
    }
}

impl Pass {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.condition.iter().chain(&self.rank)
    }
}

/// A size such as "4 MB", or a share such as "25%" of the code that the pass would make without a budget.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "TypedSize")]
pub(crate) enum Budget {
    Size(ByteSize),
    Share(Percent),
}

impl TryFrom<TypedSize> for Budget {
    type Error = Error;

    fn try_from(typed: TypedSize) -> Result<Self> {
        match typed {
            TypedSize::WithUnit(text) if text.contains('%') => text.try_into().map(Self::Share),
            size => size.try_into().map(Self::Size),
        }
    }
}

impl Budget {
    /// `all` is the size of the pass's code without a budget.
    pub fn bytes(self, all: u64) -> u64 {
        match self {
            Self::Size(ByteSize(bytes)) => bytes,
            Self::Share(Percent(percent)) => (all as f64 * percent / 100.0) as u64,
        }
    }
}

/// The order of compilation within a pass. Methods without the compile id come last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
pub(crate) enum Order {
    /// By the smallest id among the method's compiles.
    #[default]
    #[serde(rename = "smallest-id")]
    SmallestId,
    /// By profiled count, highest first, and larger bytecode first on ties.
    #[serde(rename = "hotness")]
    Hotness,
    #[serde(rename = "tier-1-id")]
    Tier1Id,
    #[serde(rename = "tier-2-id")]
    Tier2Id,
    #[serde(rename = "tier-3-id")]
    Tier3Id,
    #[serde(rename = "tier-4-id")]
    Tier4Id,
}
