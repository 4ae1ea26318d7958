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

use foldhash::HashSet;
use serde::Serialize;

pub use self::immature_profile::ImmatureProfile;
pub use self::inlining_budget::InliningBudget;
pub use self::order_dependent_inlining::OrderDependentInlining;
pub use self::polluted_bimorphic::PollutedBimorphic;
use self::program::Program;
pub use self::virtual_site::ReceiverCounts;
use crate::error::Result;
pub use crate::model::finding_kind::Kind;
use crate::model::pattern::Filter;
use crate::model::sources::Sources;
use crate::model::thresholds::Thresholds;
use crate::model::training::Fact;
use crate::model::training::{Call, ClassName, Method, MethodName, Section, Training};

fn find<'t>(kind: Kind, program: &Program<'t>) -> Vec<Finding<'t>> {
    match kind {
        Kind::OrderDependentInlining => order_dependent_inlining::find(program),
        Kind::ImmatureProfile => immature_profile::find(program),
        Kind::PollutedBimorphic => polluted_bimorphic::find(program),
        Kind::Megamorphic => megamorphic::find(program),
        Kind::InliningBudget => inlining_budget::find(program),
    }
}

/// The inlining problems of a run. It serializes as `aotscope findings` prints it.
#[derive(Debug, Serialize)]
pub struct Findings<'t> {
    pub(crate) counts: BTreeMap<Kind, usize>,
    pub(crate) findings: Vec<Finding<'t>>,
}

/// One inlining problem. It displays as its evidence in words.
#[derive(Debug)]
pub struct Finding<'t> {
    pub(crate) method: &'t Method,
    pub(crate) site: Option<Site<'t>>,
    pub(crate) evidence: Evidence<'t>,
}

impl<'t> Finding<'t> {
    /// What kind of problem it is.
    pub fn kind(&self) -> Kind {
        match self.evidence {
            Evidence::OrderDependentInlining(_) => Kind::OrderDependentInlining,
            Evidence::ImmatureProfile(_) => Kind::ImmatureProfile,
            Evidence::PollutedBimorphic(_) => Kind::PollutedBimorphic,
            Evidence::Megamorphic(_) => Kind::Megamorphic,
            Evidence::InliningBudget(_) => Kind::InliningBudget,
        }
    }

    /// The method that has the problem.
    pub fn method(&self) -> &'t Method {
        self.method
    }

    /// Where in that method. Of several places, the one with the most calls.
    pub fn site(&self) -> Option<Site<'t>> {
        self.site
    }

    /// The facts that show it.
    pub fn evidence(&self) -> &Evidence<'t> {
        &self.evidence
    }
}

/// The facts behind a finding, by its kind.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Evidence<'t> {
    /// Of [`Kind::OrderDependentInlining`].
    OrderDependentInlining(OrderDependentInlining<'t>),
    /// Of [`Kind::ImmatureProfile`].
    ImmatureProfile(ImmatureProfile<'t>),
    /// Of [`Kind::PollutedBimorphic`].
    PollutedBimorphic(PollutedBimorphic<'t>),
    /// Of [`Kind::Megamorphic`].
    Megamorphic(ReceiverCounts<'t>),
    /// Of [`Kind::InliningBudget`].
    InliningBudget(InliningBudget<'t>),
}

/// A call instruction.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Site<'t> {
    pub(crate) bci: u16,
    pub(crate) line: Option<u16>,
    pub(crate) callee: &'t MethodName,
}

impl<'t> Site<'t> {
    /// Its bytecode index.
    pub fn bci(&self) -> u16 {
        self.bci
    }

    /// Its source line, if the class has line numbers.
    pub fn line(&self) -> Option<u16> {
        self.line
    }

    /// The method that it calls.
    pub fn callee(&self) -> &'t str {
        self.callee.as_str()
    }
}

impl<'t> From<&'t Call> for Site<'t> {
    fn from(call: &'t Call) -> Self {
        Self { bci: call.bci, line: call.line, callee: &call.callee }
    }
}

impl<'t> Findings<'t> {
    /// The optional sections that it needs.
    pub const SECTIONS: &'static [Section] =
        &[Section::InlineSizes, Section::Profiles, Section::Classes];

    /// Looks for problems of these kinds in the methods that the filter admits.
    ///
    /// # Errors
    ///
    /// If the training data was read without [`SECTIONS`](Self::SECTIONS), or is too tangled to analyse.
    pub fn of(
        training: &'t Training,
        kinds: &[Kind],
        filter: &Filter,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods, Fact::InliningFlags])?;
        training.require(Self::SECTIONS)?;
        let program = Program::new(training, *thresholds);
        let mut counts: BTreeMap<_, _> = kinds.iter().map(|&kind| (kind, 0)).collect();
        let mut findings = Vec::new();
        for (kind, count) in &mut counts {
            let mut found = find(*kind, &program);
            found.retain(|finding| filter.admits(&finding.method.name));
            *count = found.len();
            findings.append(&mut found);
        }
        program.effort().require_enough()?;
        let own_classes = training
            .sources
            .as_ref()
            .and_then(Sources::first_jar)
            .map_or(&[][..], |jar| &jar.trained_classes);
        let own_classes: HashSet<_> = own_classes.iter().map(ClassName::as_str).collect();
        let is_in_first_jar = |method: &Method| own_classes.contains(method.name.class());
        findings.sort_by_key(|it| {
            (
                !training.is_application_method(it.method),
                !is_in_first_jar(it.method),
                it.method.hottest_first(),
            )
        });
        Ok(Self { counts, findings })
    }

    /// The application's first, and of those, with [`Section::Sources`], its first jar's. Then hottest first.
    pub fn findings(&self) -> &[Finding<'t>] {
        &self.findings
    }
}
