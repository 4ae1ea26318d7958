//! Inlining problems that a cache carries from training into every production start.

mod effort;
mod hierarchy;
mod immature_profile;
mod inline_tree;
mod inlining_budget;
mod megamorphic;
mod order_dependent_inlining;
mod polluted_bimorphic;
mod program;
mod virtual_site;

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::program::Program;
use crate::error::Result;
use crate::model::pattern::Filter;
use crate::model::thresholds::Thresholds;
use crate::model::training::{Call, Method, MethodName, Section, Training};

/// How many names a sentence lists before it counts the rest.
const NAMES_IN_A_SENTENCE: usize = 3;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// A big callee is inlined by the callers that met it before it was compiled
    OrderDependentInlining,
    /// An inlined method's profile is too young for C2 to inline its calls
    ImmatureProfile,
    /// A stray count keeps C2 from inlining a site's two receivers
    PollutedBimorphic,
    /// A hot site has no receiver that C2 can bet on
    Megamorphic,
    /// A C2 compile probably ran out of nodes or inlined bytecodes
    InliningBudget,
}

impl Kind {
    fn find<'t>(self, program: &Program<'t>) -> Vec<Finding<'t>> {
        match self {
            Self::OrderDependentInlining => order_dependent_inlining::find(program),
            Self::ImmatureProfile => immature_profile::find(program),
            Self::PollutedBimorphic => polluted_bimorphic::find(program),
            Self::Megamorphic => megamorphic::find(program),
            Self::InliningBudget => inlining_budget::find(program),
        }
    }

    /// The line that `--help` has for it.
    pub fn description(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        value.and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default()
    }

    pub fn is_estimate(self) -> bool {
        self == Self::InliningBudget
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Findings<'t> {
    pub counts: BTreeMap<Kind, usize>,
    pub findings: Vec<Finding<'t>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding<'t> {
    pub kind: Kind,
    #[serde(flatten)]
    pub method: &'t Method,
    pub estimate: bool,
    /// In `method`. Of several, the hottest.
    pub site: Option<Site<'t>>,
    evidence: Evidence<'t>,
    /// The evidence in words.
    pub proof: String,
    pub cost: &'static str,
    pub advice: &'static str,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Evidence<'t> {
    OrderDependentInlining(order_dependent_inlining::Evidence<'t>),
    ImmatureProfile(immature_profile::Evidence<'t>),
    PollutedBimorphic(polluted_bimorphic::Evidence<'t>),
    Megamorphic(virtual_site::Counts<'t>),
    InliningBudget(inlining_budget::Evidence<'t>),
}

/// What one kind of finding says, whichever method has it.
struct Description {
    kind: Kind,
    cost: &'static str,
    advice: &'static str,
}

impl Description {
    fn finding<'t>(
        &self,
        method: &'t Method,
        site: Option<Site<'t>>,
        evidence: Evidence<'t>,
        proof: String,
    ) -> Finding<'t> {
        let Self { kind, cost, advice } = *self;
        Finding { kind, method, estimate: kind.is_estimate(), site, evidence, proof, cost, advice }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Site<'t> {
    pub bci: u16,
    pub line: Option<u16>,
    pub callee: &'t MethodName,
}

impl<'t> From<&'t Call> for Site<'t> {
    fn from(call: &'t Call) -> Self {
        Self { bci: call.bci, line: call.line, callee: &call.callee }
    }
}

impl fmt::Display for Site<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bytecode {}", self.bci)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

impl<'t> Findings<'t> {
    pub const SECTIONS: &'static [Section] =
        &[Section::InlineSizes, Section::Profiles, Section::Classes];

    pub fn of(
        training: &'t Training,
        kinds: &[Kind],
        filter: &Filter,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        training.require(Self::SECTIONS)?;
        let program = Program::new(training, *thresholds);
        let mut counts: BTreeMap<_, _> = kinds.iter().map(|&kind| (kind, 0)).collect();
        let mut findings = Vec::new();
        for (kind, count) in &mut counts {
            let mut found = kind.find(&program);
            found.retain(|finding| filter.admits(&finding.method.name));
            *count = found.len();
            findings.append(&mut found);
        }
        program.effort().require_enough()?;
        findings.sort_by_key(|finding| finding.method.hottest_first());
        Ok(Self { counts, findings })
    }
}
