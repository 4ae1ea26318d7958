//! Tests a run against an expectations file.
//!
//! ```
//! use aotscope::check::{CheckOptions, Expectations};
//! use aotscope::{Cache, Thresholds};
//!
//! let expectations = Expectations::open("tests/fixtures/v1/expectations.toml", &CheckOptions::default())?;
//! let training = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?.training(&expectations.sections())?;
//! assert!(expectations.check(&training, &Thresholds::default())?.passed());
//! # Ok::<(), aotscope::Error>(())
//! ```

mod blocking;
mod contents;
mod error;
mod expectations;
mod loss;
mod outcome;
mod scope;
mod search;
mod selection;
mod starter;
mod text;

pub use self::expectations::read::CheckOptions;
pub use self::expectations::stated::Expectations;
#[cfg(any(test, fuzzing))]
pub(crate) use self::expectations::stated::ExpectationsFile;
use self::expectations::stated::{Expectation, NoFinding};
use self::outcome::{Idle, NoEvidence, Outcome};
pub(crate) use self::starter::Starter;
pub(crate) use self::text::Worded;
pub(crate) use self::text::starter::Written;
use crate::coverage::Coverage;
use crate::doctor::{Diagnosis, cpu_risk};
use crate::error::Result;
use crate::files::Line;
use crate::findings::Findings;
use crate::methods::NoMatch;
use crate::select::{Applied, Rule};
use crate::training::{Fact, Filter, Method, Section, Sections, Thresholds, Training};

/// How each expectation fared. It serializes as `aotscope check` prints it.
#[derive(Debug)]
pub struct Results<'a> {
    pub(crate) rule: &'a Rule,
    pub(crate) expectations: Vec<Checked<'a>>,
}

impl<'a> Results<'a> {
    /// Whether every expectation held.
    pub fn passed(&self) -> bool {
        self.expectations.iter().all(Checked::passed)
    }
}

/// One expectation, and how it fared. It displays as what was expected and what was found.
#[derive(Debug)]
pub(crate) struct Checked<'a> {
    pub(crate) line: Line,
    pub(crate) expectation: &'a Expectation,
    pub(crate) outcome: Outcome<'a>,
}

impl<'a> Checked<'a> {
    /// Whether it held.
    pub fn passed(&self) -> bool {
        self.outcome.passed()
    }
}

/// The run that is checked, and the rule that selects from it.
#[derive(Clone, Copy)]
struct Run<'a, 'b> {
    training: &'a Training,
    rule: &'b Applied<'a, 'a>,
    /// As the expectations name it.
    own: &'a Filter,
}

impl Expectations {
    /// The optional sections to read a cache with, for [`check`](Self::check).
    pub fn sections(&self) -> Vec<Section> {
        let mut sections = self.required_sections();
        sections.extend(self.rule.sections());
        // The classes tell a mistyped `by`, and a log of another program, more surely.
        if self.list.iter().any(|(_, it)| it.log().is_some())
            || sections.contains(&Section::Dependencies)
        {
            sections.push(Section::Classes);
        }
        for (_, expectation) in &self.list {
            if let Expectation::Coverage(_, evidence) = expectation {
                sections.push(Section::Sources);
                sections.extend(evidence.log.iter().flat_map(|_| Coverage::SECTIONS));
            }
        }
        // The contents tell what makes a file too big.
        if self.list.iter().any(|(_, it)| matches!(it, Expectation::MaxSize(_))) {
            sections.push(Section::Contents);
        }
        Vec::from_iter(Sections::from_iter(sections))
    }

    fn required_sections(&self) -> Vec<Section> {
        let needed = self.list.iter().flat_map(|(_, expectation)| match expectation {
            Expectation::NoFinding(_) => Findings::SECTIONS,
            Expectation::NotBlocked(..) => &[Section::Dependencies],
            Expectation::Cached(_) => &[Section::Sources],
            Expectation::Coverage(_, evidence) if evidence.log.is_some() => Coverage::REQUIRED,
            _ => &[],
        });
        Vec::from_iter(Sections::from_iter(needed.copied()))
    }

    /// Tests each expectation.
    ///
    /// # Errors
    ///
    /// If the training data or a log cannot show the answer to one of them.
    pub fn check<'a>(
        &'a self,
        training: &'a Training,
        thresholds: &Thresholds,
    ) -> Result<Results<'a>> {
        training.require(&self.required_sections())?;
        let rule = &Applied::with_own_code(&self.rule, training, &self.own)?;
        let run = Run { training, rule, own: &self.own };
        let check = |&(line, ref expectation)| {
            scope::require_enough(line, expectation, training)?;
            Ok(Checked { line, expectation, outcome: run.judge(expectation, thresholds)? })
        };
        let expectations = self.list.iter().map(check).collect::<Result<_>>()?;
        Ok(Results { rule: &self.rule, expectations })
    }
}

impl<'a> Run<'a, '_> {
    fn judge(self, expectation: &'a Expectation, thresholds: &Thresholds) -> Result<Outcome<'a>> {
        let baselines = expectation.baselines().into_iter().map(|(_, run)| run);
        let mut matched_in: Vec<_> = baselines.collect();
        if matched_in.is_empty() {
            matched_in.push(self.training);
        }
        if let Some(miss) = expectation.methods().and_then(|it| NoMatch::first_in(it, &matched_in))
        {
            return Ok(NoEvidence::NoMatch(miss).into());
        }
        if self.training.methods.is_empty() && expectation.is_about_training() {
            return Ok(NoEvidence::NoMethods.into());
        }
        if let Some(log) = expectation.log().filter(|log| log.dropped_lines > 0) {
            return Ok(NoEvidence::DroppedLines(log.dropped_lines).into());
        }
        // What a log has shown to be initialised stays so, but a share of its start says nothing of the whole run.
        if expectation.log().is_some_and(|log| log.is_cut)
            && !matches!(expectation, Expectation::NotBlocked(..))
        {
            return Ok(NoEvidence::CutLog.into());
        }
        if let Expectation::Selected(_) | Expectation::NotSelected(_) | Expectation::AtLeast(_) =
            expectation
        {
            self.training.require_facts(&[Fact::StoredCode])?;
        }
        Ok(match expectation {
            Expectation::Launch(it) if it.has_other_cache => {
                NoEvidence::OtherCache(it.examination.cache_path.as_deref().unwrap_or_default())
                    .into()
            }
            Expectation::Launch(it) => Outcome::Launch {
                diagnosis: Diagnosis::of_examination(&it.examination).accepting(&it.accept),
                is_strict: it.is_strict,
            },
            Expectation::Portable(cache) => Outcome::Portable(cpu_risk(cache)),
            Expectation::MaxSize(most) => self.max_size(most.0)?,
            Expectation::Cached(it) => self.cached(it),
            Expectation::Coverage(it, evidence) => self.covers(it, evidence)?,
            Expectation::Selected(it) => self.selected(it, true),
            Expectation::NotSelected(it) => self.selected(it, false),
            Expectation::AtLeast(it) => self.at_least(it),
            Expectation::Spares(it, log) => self.spares(it, log)?,
            Expectation::MaxDisqualified(most) => {
                Outcome::Disqualified { most: *most, methods: self.training.disqualified() }
            }
            Expectation::Baseline(it, baseline) => {
                baseline.require_facts(if it.min_count > 0 { &[Fact::Counts] } else { &[] })?;
                self.keeps_level(it, baseline)?
            }
            Expectation::StillHot(it, baselines) => {
                self.training.require_facts(&[Fact::Counts])?;
                self.keeps_hot(it, baselines)
            }
            Expectation::NotBlocked(it, log) => self.not_blocked(it, log.as_deref())?,
            Expectation::NoText(searches, _) => Outcome::Text(searches),
            Expectation::NoFinding(it) => self.no_finding(it, thresholds)?,
        })
    }

    fn no_finding(self, expected: &'a NoFinding, thresholds: &Thresholds) -> Result<Outcome<'a>> {
        let in_c2_code = self.training.methods.iter().filter(|method| method.is_in_c2_code());
        if let Some(idle) = unguarded(&expected.methods, in_c2_code) {
            return Ok(NoEvidence::NotInC2Code(idle).into());
        }
        let found = Findings::of(self.training, &[expected.kind], &expected.methods, thresholds)?;
        Ok(Outcome::Findings(found.findings))
    }
}

/// The part of `methods` for which an expectation has nothing to judge, if there is one.
fn unguarded<'a, 'm>(
    methods: &'a Filter,
    judged: impl Iterator<Item = &'m Method> + Clone,
) -> Option<Idle<'a>> {
    if !judged.clone().any(|method| methods.admits(&method.name)) {
        return Some(Idle::All);
    }
    methods.unmatched(judged.map(|it| &it.name)).first().map(|pattern| Idle::Pattern(pattern))
}
