//! A field of the layout, beside the invariant that pins it down.

use std::iter::StepBy;
use std::ops::Range;

use super::evidence::Evidence;
use crate::model::training::{Fact, Part, Section, Sections};
use crate::read::cache::error::Result;
use crate::read::cache::layout::{Body, Field};

pub(super) type Candidates = StepBy<Range<u16>>;

pub(super) struct Probe {
    /// As a layout file has it, after `body.`.
    pub key: &'static str,
    pub need: Need,
    pub get: fn(&Body) -> Field,
    pub set: fn(&mut Body, Field),
    pub candidates: fn(&Evidence<'_, '_>) -> Candidates,
    pub invariant: fn(&Evidence<'_, '_>, Field) -> bool,
    /// Whether the file has anything that the field is needed for.
    pub is_in_use: fn(&Evidence<'_, '_>) -> bool,
    /// The data cannot show it: it keeps its place beside another field.
    pub is_carried_over: bool,
}

/// What cannot be read without a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Essential,
    For(Part),
    Nothing,
}

pub(super) const COUNTS: Need = Need::For(Part::Fact(Fact::Counts));
pub(super) const INLINING_FLAGS: Need = Need::For(Part::Fact(Fact::InliningFlags));
pub(super) const TRAP_COUNTS: Need = Need::For(Part::Fact(Fact::TrapCounts));
pub(super) const INLINE_SIZES: Need = Need::For(Part::Section(Section::InlineSizes));
pub(super) const PROFILES: Need = Need::For(Part::Section(Section::Profiles));
pub(super) const DEPENDENCIES: Need = Need::For(Part::Section(Section::Dependencies));
pub(super) const CLASSES: Need = Need::For(Part::Section(Section::Classes));

impl Need {
    pub fn is_used_with(self, sections: &Sections) -> bool {
        match self {
            Self::For(Part::Section(section)) => sections.contains(&section),
            TRAP_COUNTS => sections.contains(&Section::Profiles),
            _ => true,
        }
    }
}

/// `probe!(key, its place in Body, need, candidates, invariant)`
macro_rules! probe {
    ($key:literal, $table:ident.$field:ident, $need:expr, $candidates:expr, $invariant:expr $(,)?) => {
        Probe::new(
            $key,
            $need,
            |body| body.$table.$field,
            |body, value| body.$table.$field = value,
            $candidates,
            $invariant,
        )
    };
}
pub(super) use probe;

impl Probe {
    pub const fn new(
        key: &'static str,
        need: Need,
        get: fn(&Body) -> Field,
        set: fn(&mut Body, Field),
        candidates: fn(&Evidence<'_, '_>) -> Candidates,
        invariant: fn(&Evidence<'_, '_>, Field) -> bool,
    ) -> Self {
        Self {
            key,
            need,
            get,
            set,
            candidates,
            invariant,
            is_in_use: |_| true,
            is_carried_over: false,
        }
    }

    pub const fn needed_if(self, is_in_use: fn(&Evidence<'_, '_>) -> bool) -> Self {
        Self { is_in_use, ..self }
    }

    pub const fn carried_over(self) -> Self {
        Self { is_carried_over: true, ..self }
    }

    pub fn holds_for(&self, evidence: &Evidence<'_, '_>, value: Field) -> bool {
        // A wrong value may have read any amount of garbage.
        evidence.objects.budget.refill();
        (self.invariant)(evidence, value)
    }

    pub fn passing(&self, evidence: &Evidence<'_, '_>) -> impl Iterator<Item = Field> {
        (self.candidates)(evidence).map(Field).filter(|&value| self.holds_for(evidence, value))
    }
}

/// Every multiple of `step` below `limit`.
pub(super) fn steps(step: usize, limit: usize) -> Candidates {
    (0..limit.min(u16::MAX.into()) as u16).step_by(step)
}

/// Whether an invariant holds for some value of another field: the layout's own, or failing that, any.
pub(super) fn for_some(own: Field, others: Candidates, holds: impl Fn(Field) -> bool) -> bool {
    !own.is_open() && holds(own) || others.map(Field).any(holds)
}

/// Whether there are items, and all pass. One that cannot be read does not.
pub(super) fn all<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> Result<bool>) -> bool {
    let mut items = items.into_iter().peekable();
    items.peek().is_some() && items.all(|item| test(item).unwrap_or(false))
}

pub(super) fn any<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> Result<bool>) -> bool {
    items.into_iter().any(|item| test(item).unwrap_or(false))
}

/// Whether there are items, and at least this share passes. Counters race, so not all must.
pub(super) fn at_least<T>(
    percent: usize,
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Result<bool>,
) -> bool {
    let (mut passed, mut total) = (0, 0);
    for item in items {
        passed += usize::from(test(item).unwrap_or(false));
        total += 1;
    }
    passed > 0 && 100 * passed >= percent * total
}
