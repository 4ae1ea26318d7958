//! A field of the layout, beside the invariant that pins it down.

use super::evidence::{Candidates, Evidence};
use super::outcome::Outcome;
use crate::cache::layout::{Body, Field};
use crate::training::{Fact, Part, Section, Sections};

pub(crate) struct Probe {
    /// As a layout file has it, after `body.`.
    pub key: &'static str,
    pub get: fn(&Body) -> Field,
    pub set: fn(&mut Body, Field),
    pub need: Need,
    pub candidates: fn(&Evidence<'_, '_>) -> Candidates,
    pub invariant: fn(&Evidence<'_, '_>, Field) -> Outcome,
    /// The data cannot show it: it keeps its place beside another field.
    pub is_carried_over: bool,
}

/// What cannot be read without a field.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    Essential,
    /// This part, if the function finds anything in the file that the field is needed for.
    For(Part, fn(&Evidence<'_, '_>) -> bool),
    Nothing,
}

impl Probe {
    pub const fn carried_over(self) -> Self {
        Self { is_carried_over: true, ..self }
    }

    pub fn is_used_with(&self, sections: &Sections) -> bool {
        match self.need {
            Need::For(Part::Section(section), _) => sections.contains(&section),
            Need::For(Part::Fact(Fact::TrapCounts), _) => sections.contains(&Section::Profiles),
            _ => true,
        }
    }

    pub fn test(&self, evidence: &Evidence<'_, '_>, value: Field) -> Outcome {
        // An earlier, wrong value may have read any amount of garbage.
        evidence.objects.budget.refill();
        (self.invariant)(evidence, value)
    }
}
