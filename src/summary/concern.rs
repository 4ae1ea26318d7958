//! The one thing that is most worth doing about a training.

use super::Summary;
use super::left_out::{left_out_jars, used_left_out_jar};
use super::verdict::{Grade, Reason};
use crate::coverage::{Cure, Measure, Step};
use crate::training::{ClassSource, Launcher, MethodName, Sources};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Concern<'s> {
    ProfilesOff,
    OnlyTier1,
    EmptyProfiles,
    Uncacheable(&'s ClassSource),
    NoApplicationClass,
    CustomLoaders(Option<Launcher>),
    NoWork,
    LacksOwnCode,
    /// `coverage` lists what production lacked, by this measure.
    Gaps(Measure),
    /// With the number of places.
    Traps(usize),
    /// With the number of classes.
    UnusedClasses(usize),
    TooBig(&'s MethodName),
    /// The file shows no fault, and production has shown nothing yet.
    NeedsEvidence,
    /// A recording was given, and has too few samples to decide the grade.
    NeedsMoreSamples,
    Nothing,
}

impl Summary<'_> {
    pub(crate) fn concern(&self) -> Concern<'_> {
        let verdict = &self.verdict;
        match (&verdict.reason, &verdict.step, used_left_out_jar(self.training)) {
            _ if verdict.profiles_off => Concern::ProfilesOff,
            (Reason::OnlyTier1Ran, ..) => Concern::OnlyTier1,
            (Reason::EmptyProfiles, ..) => Concern::EmptyProfiles,
            (Reason::JarLeftOut, _, jar) => {
                jar.map_or(Concern::NoApplicationClass, Concern::Uncacheable)
            }
            (Reason::CustomLoaders | Reason::CustomLoadersDropped, ..) => {
                Concern::CustomLoaders(self.training.sources.as_ref().and_then(Sources::launcher))
            }
            (_, Some(Step::OwnCache { unused }), _) => Concern::UnusedClasses(*unused),
            (_, Some(Step::TooBig(method)), _) => Concern::TooBig(method),
            (_, Some(Step::Cure(Cure::Train, measure)), _) => Concern::Gaps(*measure),
            (_, Some(Step::Cure(Cure::MendJar(source), measure)), used) => {
                let named = left_out_jars(self.training).find(|jar| jar.source == *source);
                let jar = named.or(used).or_else(|| left_out_jars(self.training).next());
                jar.map_or(Concern::Gaps(*measure), Concern::Uncacheable)
            }
            (_, Some(Step::TrainPaths(places)), _) => Concern::Traps(*places),
            (Reason::NothingCompiled, None, _) => Concern::NoWork,
            _ if verdict.own_classes.is_some() => Concern::LacksOwnCode,
            (_, Some(Step::Nothing), _) => Concern::Nothing,
            (Reason::Covered(_, Grade::Unproven), None, None) => Concern::NeedsMoreSamples,
            (_, None, jar) => jar.map_or(Concern::NeedsEvidence, Concern::Uncacheable),
        }
    }
}
