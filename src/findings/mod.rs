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
mod erased_receivers;
mod finding;
mod found;
mod hierarchy;
mod immature_profile;
mod inline_tree;
mod inlining_budget;
mod kind;
mod observed;
mod order_dependent_inlining;
mod polluted_bimorphic;
mod program;
mod refused;
mod text;
mod virtual_site;
mod weight;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

pub use self::erased_receivers::ErasedReceivers;
pub use self::finding::{Evidence, Finding};
pub use self::immature_profile::ImmatureProfile;
use self::inline_tree::InlineTree;
pub use self::inlining_budget::InliningBudget;
pub use self::kind::Kind;
use self::observed::Observed;
pub use self::order_dependent_inlining::OrderDependentInlining;
pub use self::polluted_bimorphic::PollutedBimorphic;
use self::program::Program;
pub use self::refused::{MissingProfile, RareCall};
pub(crate) use self::text::{describe, label};
pub use self::virtual_site::ReceiverCounts;
use crate::error::{Error, Result};
use crate::own::OwnCode;
use crate::production::text::LOG_OPTION;
use crate::production::{ProductionRun, fit};
use crate::training::{Fact, Filter, Section, Thresholds, Training};

/// The inlining problems of a run. It serializes as `aotscope findings` prints it.
#[derive(Debug, Serialize)]
pub struct Findings<'t> {
    pub(crate) counts: BTreeMap<Kind, usize>,
    pub(crate) findings: Vec<Finding<'t>>,
    pub(crate) own: Option<OwnCode<'t>>,
    #[serde(skip)]
    pub(crate) log: LogOfDecisions,
    /// The user chose kinds or methods, and so wants to see all that they have.
    #[serde(skip)]
    pub(crate) is_narrowed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogOfDecisions {
    NotGiven,
    WithoutThreads,
    WithThreads,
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
        Self::with_log(training, None, kinds, filter, thresholds)
    }

    /// As [`of`](Self::of), held against C2's decisions in a run that used the cache.
    pub(crate) fn with_log(
        training: &'t Training,
        log: Option<&ProductionRun>,
        kinds: &[Kind],
        filter: &Filter,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        let is_unseen = |kind: &&Kind| kind.needs_log() && log.is_none();
        if let Some(kind) = kinds.iter().find(is_unseen).filter(|_| kinds != Kind::ALL) {
            return Err(Error::invalid(format!(
                "only `findings --log` shows the kind {kind}. Run production with {LOG_OPTION}"
            )));
        }
        let decisions = log
            .map(|log| fit::require_log(training, log).and(log.require_decisions()))
            .transpose()?;
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods, Fact::InliningFlags])?;
        training.require(Self::SECTIONS)?;
        let program = Program::new(training, *thresholds);
        // Two kinds share each of these.
        let trees = LazyCell::new(|| InlineTree::of_each_c2_compile(&program));
        let sites = LazyCell::new(|| virtual_site::all(&program));
        let observed = decisions.map(|it| Observed::of(&program, it));
        let observed = observed.as_ref();
        let find = |kind| match kind {
            Kind::ErasedReceivers => {
                Finding::all(erased_receivers::find(&program, observed), Evidence::ErasedReceivers)
            }
            Kind::OrderDependentInlining => Finding::all(
                order_dependent_inlining::find(&program, &trees),
                Evidence::OrderDependentInlining,
            ),
            Kind::ImmatureProfile => {
                Finding::all(immature_profile::find(&program, observed), Evidence::ImmatureProfile)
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
            Kind::MissingProfile => Finding::all(
                refused::missing_profiles(&program, observed),
                Evidence::MissingProfile,
            ),
            Kind::RareCall => {
                Finding::all(refused::rare_calls(&program, observed), Evidence::RareCall)
            }
        };
        let mut counts: BTreeMap<_, _> =
            kinds.iter().filter(|it| !is_unseen(it)).map(|&kind| (kind, 0)).collect();
        let mut findings = Vec::new();
        for (kind, count) in &mut counts {
            let mut found = find(*kind);
            found.retain(|finding| filter.admits(&finding.method.name));
            *count = found.len();
            findings.append(&mut found);
        }
        program.effort().require_enough()?;
        let own = OwnCode::of(training);
        for finding in &mut findings {
            finding.confirmed = observed.and_then(|it| weight::is_confirmed(finding, &program, it));
            finding.is_actionable = weight::is_actionable(finding, training, own.as_ref());
        }
        findings.sort_by_cached_key(|it| {
            let erased_calls = if let Evidence::ErasedReceivers(site) = &it.evidence {
                site.erased_calls
            } else {
                0
            };
            (
                !it.is_actionable,
                it.confirmed != Some(true),
                Reverse(erased_calls),
                !own.as_ref().is_some_and(|own| own.has_method(it.method)),
                !training.is_application_method(it.method),
                it.method.hottest_first(),
            )
        });
        let log = match decisions {
            None => LogOfDecisions::NotGiven,
            Some(it) if it.is_mixed => LogOfDecisions::WithoutThreads,
            Some(_) => LogOfDecisions::WithThreads,
        };
        let is_narrowed = kinds != Kind::ALL || !filter.patterns().is_empty();
        Ok(Self { counts, findings, own, log, is_narrowed })
    }

    /// Those that a user can act on come first, led by the sites with most erased calls. The others of each part
    /// are in this order: own code (with [`Section::Sources`]), the application, the JDK, each hottest first.
    pub fn findings(&self) -> &[Finding<'t>] {
        &self.findings
    }
}
