//! `max_size`, `[[cached]]` and `[[coverage]]`.

use super::Run;
use super::expectations::stated::{Cached, Covers, Evidence};
use super::outcome::{NoEvidence, Outcome};
use crate::contents::{GroupBy, Size};
use crate::coverage::{Coverage, Samples};
use crate::error::Result;
use crate::own::OwnCode;
use crate::training::{ClassSource, Glob, Section, SourceKind, package_of, source_matcher};

impl<'a> Run<'a, '_> {
    pub(super) fn max_size(self, most: u64) -> Result<Outcome<'a>> {
        let contents = self.training.contents();
        let size = self.training.origin.file_size.or(contents.map(|it| it.file_size));
        Ok(Outcome::Size {
            size: size.ok_or_else(|| Section::missing(&[Section::Contents]))?,
            most,
            biggest: contents
                .map(|it| Size::of(it, GroupBy::Source, None).rows)
                .unwrap_or_default(),
        })
    }

    pub(super) fn cached(self, expected: &'a Cached) -> Outcome<'a> {
        let sources = || self.training.sources.iter().flat_map(|sources| &sources.list);
        let matchers: Vec<_> =
            expected.jars.0.iter().map(|pattern| (pattern, source_matcher(pattern))).collect();
        let is_idle = |matches: &dyn Fn(&str) -> bool| {
            !sources().any(|it| it.source.as_deref().is_some_and(matches))
        };
        if let Some((pattern, _)) = matchers.iter().find(|(_, matches)| is_idle(matches)) {
            let is_unnamed =
                |it: &ClassSource| it.kind == SourceKind::CustomLoaders && it.source.is_none();
            return NoEvidence::NoSuchJar { pattern, has_unnamed: sources().any(is_unnamed) }
                .into();
        }
        let has_class_in = |package: &str| {
            let glob = Glob::new(package.trim());
            let mut classes = sources().flat_map(|source| source.known_classes());
            classes.any(|class| glob.matches(class) || glob.matches(package_of(class)))
        };
        if let Some(package) = expected.packages.0.iter().find(|it| !has_class_in(it)) {
            return NoEvidence::NoSuchPackage(package).into();
        }
        let matching = || {
            sources().filter(|it| {
                matchers.iter().any(|(_, matches)| it.source.as_deref().is_some_and(matches))
            })
        };
        Outcome::Cached {
            matching: matching().count(),
            packages: expected.packages.0.len(),
            empty: matching().filter(|it| it.classes == 0).collect(),
        }
    }

    pub(super) fn covers(self, expected: &Covers, evidence: &'a Evidence) -> Result<Outcome<'a>> {
        let own = OwnCode::named(self.own).or_else(|| OwnCode::of(self.training));
        let only = match (&own, expected.own) {
            (Some(own), true) => own.classes.clone(),
            (None, true) => return Ok(NoEvidence::NoOwnCode.into()),
            (_, false) => expected.methods.clone(),
        };
        let (log, recording) = (evidence.log.as_deref(), evidence.recording.as_ref());
        let coverage = Coverage::with_own_code(self.training, log, recording, &only, own)?;
        let classes = expected.min_classes.map(|least| Some((coverage.of_classes()?, least)));
        let methods = expected.min_methods.map(|least| Some((coverage.of_methods()?, least)));
        let shares = [classes, methods].into_iter().flatten().flatten().map(|(share, _)| share);
        let is_idle =
            shares.chain(coverage.samples.as_ref().map(Samples::share)).any(|it| it.whole == 0);
        Ok(match (classes, methods) {
            (Some(None), _) if coverage.loads.is_some() => NoEvidence::LogWithoutNeeds.into(),
            (Some(None), _) => NoEvidence::LogWithoutLoads.into(),
            (_, Some(None)) => NoEvidence::LogWithoutCompiles.into(),
            (_, Some(_)) if coverage.profiles_off => NoEvidence::ProfilesOff.into(),
            _ if is_idle => NoEvidence::NothingCounted.into(),
            _ => Outcome::Coverage {
                classes: classes.flatten(),
                methods: methods.flatten(),
                samples: coverage.samples.zip(expected.min_samples),
                gaps: coverage.by_package,
            },
        })
    }
}
