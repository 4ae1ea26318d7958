//! One inlining problem, of whichever kind.

use serde::Serialize;

use super::erased_receivers::ErasedReceivers;
use super::found::{Found, Site};
use super::immature_profile::ImmatureProfile;
use super::inlining_budget::InliningBudget;
use super::kind::Kind;
use super::order_dependent_inlining::OrderDependentInlining;
use super::polluted_bimorphic::PollutedBimorphic;
use super::refused::{MissingProfile, RareCall};
use super::virtual_site::ReceiverCounts;
use crate::training::Method;

/// One inlining problem. It displays as its evidence in words.
#[derive(Debug)]
pub struct Finding<'t> {
    pub(crate) method: &'t Method,
    pub(crate) site: Option<Site<'t>>,
    pub(crate) evidence: Evidence<'t>,
    /// Whether C2 decided so in production. `None` if no log shows its decision.
    pub(crate) confirmed: Option<bool>,
    pub(crate) is_actionable: bool,
}

impl<'t> Finding<'t> {
    /// What kind of problem it is.
    pub fn kind(&self) -> Kind {
        match self.evidence {
            Evidence::ErasedReceivers(_) => Kind::ErasedReceivers,
            Evidence::OrderDependentInlining(_) => Kind::OrderDependentInlining,
            Evidence::ImmatureProfile(_) => Kind::ImmatureProfile,
            Evidence::PollutedBimorphic(_) => Kind::PollutedBimorphic,
            Evidence::Megamorphic(_) => Kind::Megamorphic,
            Evidence::InliningBudget(_) => Kind::InliningBudget,
            Evidence::MissingProfile(_) => Kind::MissingProfile,
            Evidence::RareCall(_) => Kind::RareCall,
        }
    }

    /// The method that has the problem.
    pub fn method(&self) -> &'t Method {
        self.method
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
    /// The evidence for [`Kind::ErasedReceivers`].
    ErasedReceivers(ErasedReceivers),
    /// The evidence for [`Kind::OrderDependentInlining`].
    OrderDependentInlining(OrderDependentInlining<'t>),
    /// The evidence for [`Kind::ImmatureProfile`].
    ImmatureProfile(ImmatureProfile<'t>),
    /// The evidence for [`Kind::PollutedBimorphic`].
    PollutedBimorphic(PollutedBimorphic<'t>),
    /// The evidence for [`Kind::Megamorphic`].
    Megamorphic(ReceiverCounts<'t>),
    /// The evidence for [`Kind::InliningBudget`].
    InliningBudget(InliningBudget<'t>),
    /// The evidence for [`Kind::MissingProfile`].
    MissingProfile(MissingProfile),
    /// The evidence for [`Kind::RareCall`].
    RareCall(RareCall),
}

impl<'t> Finding<'t> {
    pub(super) fn all<E>(found: Vec<Found<'t, E>>, kind: fn(E) -> Evidence<'t>) -> Vec<Self> {
        found
            .into_iter()
            .map(|Found { method, site, evidence }| Self {
                method,
                site,
                evidence: kind(evidence),
                confirmed: None,
                is_actionable: false,
            })
            .collect()
    }
}
