//! `max_size`, `[[cached]]` and `[[coverage]]`.

use super::Run;
use super::outcome::{NoEvidence, Outcome};
use crate::analysis::coverage::Coverage;
use crate::analysis::size::{GroupBy, Size};
use crate::error::Result;
use crate::model::{Cached, Covers, ProductionRun, Section, source_matcher};

impl<'a> Run<'a> {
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
            return NoEvidence::NoSuchJar(pattern).into();
        }
        let matching = || {
            sources().filter(|it| {
                matchers.iter().any(|(_, matches)| it.source.as_deref().is_some_and(matches))
            })
        };
        Outcome::Cached {
            matching: matching().count(),
            empty: matching().filter(|it| it.classes == 0).collect(),
        }
    }

    pub(super) fn covers(self, expected: &Covers, run: &'a ProductionRun) -> Result<Outcome<'a>> {
        let coverage = Coverage::of(self.training, run)?;
        let classes = expected.min_classes.map(|least| Some((coverage.of_classes()?, least)));
        let methods = expected.min_methods.map(|least| Some((coverage.of_methods()?, least)));
        Ok(match (classes, methods) {
            (Some(None), _) => NoEvidence::LogWithoutLoads.into(),
            (_, Some(None)) => NoEvidence::LogWithoutCompiles.into(),
            _ => Outcome::Coverage {
                classes: classes.flatten(),
                methods: methods.flatten(),
                gaps: coverage.by_package,
            },
        })
    }
}
