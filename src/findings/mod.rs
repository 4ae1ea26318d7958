//! Inlining problems that a cache carries into every production start.
//!
//! ```
//! use aotscope::findings::{Evidence, Findings, Kind};
//! use aotscope::{Filter, Thresholds, Training};
//!
//! let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Findings::SECTIONS)?;
//! let only = Filter::new(["Planted$Shape".parse()?]);
//! let found = Findings::of(&training, Kind::ALL, &only, &Thresholds::default())?;
//! let Evidence::PollutedBimorphic(site) = found.findings()[0].evidence() else { panic!() };
//! assert!(site.candidates().eq(["Planted$Stub"]));
//! # Ok::<(), aotscope::Error>(())
//! ```

mod effort;
mod finding;
mod found;
mod hierarchy;
mod immature_profile;
mod inline_tree;
mod inlining_budget;
mod kind;
mod order_dependent_inlining;
mod polluted_bimorphic;
mod program;
mod text;
mod virtual_site;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::Serialize;

pub use self::finding::{Evidence, Finding};
pub use self::immature_profile::ImmatureProfile;
use self::inline_tree::InlineTree;
pub use self::inlining_budget::InliningBudget;
pub use self::kind::Kind;
pub use self::order_dependent_inlining::OrderDependentInlining;
pub use self::polluted_bimorphic::PollutedBimorphic;
use self::program::Program;
pub(crate) use self::text::{NO_MEASURED_COST, describe, label};
pub use self::virtual_site::ReceiverCounts;
use crate::error::Result;
use crate::own::OwnCode;
use crate::training::{Fact, Filter, Section, Thresholds, Training};

/// The inlining problems of a run. It serializes as `aotscope findings` prints it.
#[derive(Debug, Serialize)]
pub struct Findings<'t> {
    pub(crate) counts: BTreeMap<Kind, usize>,
    pub(crate) findings: Vec<Finding<'t>>,
    pub(crate) own: Option<OwnCode<'t>>,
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
        // Two kinds share each of these.
        let trees = LazyCell::new(|| InlineTree::of_each_c2_compile(&program));
        let sites = LazyCell::new(|| virtual_site::all(&program));
        let find = |kind| match kind {
            Kind::OrderDependentInlining => Finding::all(
                order_dependent_inlining::find(&program, &trees),
                Evidence::OrderDependentInlining,
            ),
            Kind::ImmatureProfile => {
                Finding::all(immature_profile::find(&program), Evidence::ImmatureProfile)
            }
            Kind::PollutedBimorphic => Finding::all(
                polluted_bimorphic::find(&program, &sites),
                Evidence::PollutedBimorphic,
            ),
            Kind::Megamorphic => {
                Finding::all(virtual_site::megamorphic(&program, &sites), Evidence::Megamorphic)
            }
            Kind::InliningBudget => {
                Finding::all(inlining_budget::find(&program, &trees), Evidence::InliningBudget)
            }
        };
        let mut counts: BTreeMap<_, _> = kinds.iter().map(|&kind| (kind, 0)).collect();
        let mut findings = Vec::new();
        for (kind, count) in &mut counts {
            let mut found = find(*kind);
            found.retain(|finding| filter.admits(&finding.method.name));
            *count = found.len();
            findings.append(&mut found);
        }
        program.effort().require_enough()?;
        let own = OwnCode::of(training);
        findings.sort_by_cached_key(|it| {
            (
                !own.as_ref().is_some_and(|own| own.has_method(it.method)),
                !training.is_application_method(it.method),
                it.method.hottest_first(),
            )
        });
        Ok(Self { counts, findings, own })
    }

    /// The application's findings come first, and within each part the hottest method's. With
    /// [`Section::Sources`], those of the team's own code lead.
    pub fn findings(&self) -> &[Finding<'t>] {
        &self.findings
    }
}
