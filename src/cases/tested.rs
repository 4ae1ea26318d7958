//! Runs a case, and compares its selection with what it expects and with its `.snap`.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::file::Case;
use super::snap;
use crate::error::Result;
use crate::files::Line;
use crate::inputs::Reading;
use crate::select::{Applied, Rule, idle_exclusions, why_in_no_pass};
use crate::training::{CodeLevels, MethodName};

#[derive(Debug, Serialize)]
pub(crate) struct TestedCases {
    pub passed: bool,
    pub cases: Vec<Tested>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Tested {
    #[serde(serialize_with = "as_text")]
    pub case: PathBuf,
    #[serde(serialize_with = "as_text")]
    pub snap: PathBuf,
    pub rule: String,
    pub outcome: Outcome,
    pub unexpected: Vec<Unexpected>,
    /// From the `.snap` to the selection.
    pub diff: Vec<String>,
    #[serde(skip)]
    pub selection: String,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Passed,
    /// The `.snap` was missing or different, and has been written.
    Accepted,
    NoSnap,
    SnapDiffers,
    /// A method has other levels than its `expect` states.
    Unexpected,
}

#[derive(Debug, Serialize)]
pub(crate) struct Unexpected {
    pub line: Line,
    pub method: MethodName,
    pub expected: CodeLevels,
    pub selected: CodeLevels,
    /// If no pass takes it.
    pub reason: Option<String>,
}

fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl Tested {
    /// `rule` takes the place of the one that the case names.
    pub fn of(path: &Path, rule: Option<&Rule>, reading: &Reading) -> Result<Self> {
        let case = Case::open(path, rule, reading)?;
        let applied =
            Applied::of(&case.rule, &case.training).map_err(|error| error.at(path.display()))?;
        let mut unexpected = Vec::new();
        for expected in &case.expected {
            for method in expected.methods_in(&case.training) {
                let selected = applied.levels(method);
                unexpected.extend((selected != expected.levels).then(|| Unexpected {
                    line: expected.line,
                    method: method.name.clone(),
                    expected: expected.levels,
                    selected,
                    reason: selected.is_empty().then(|| why_in_no_pass(&applied, method)),
                }));
            }
        }

        // `NAME.case.toml` has two extensions.
        let snap = path.with_extension("").with_extension("snap");
        let (stored, selection) = (snap::read(&snap)?, snap::of(&applied, &case.only));
        let diff = snap::diff(stored.as_deref().unwrap_or_default(), &selection);
        let outcome = match stored {
            _ if !unexpected.is_empty() => Outcome::Unexpected,
            None => Outcome::NoSnap,
            Some(stored) if stored != selection => Outcome::SnapDiffers,
            Some(_) => Outcome::Passed,
        };
        // A few methods that were written by hand seldom have all that a rule excludes.
        let is_whole_run = case.training.jvm().is_some();
        let warnings =
            if is_whole_run { idle_exclusions(&case.rule, &case.training) } else { Vec::new() };
        let rule = case.rule.name().into();
        Ok(Self { case: path.into(), snap, rule, outcome, unexpected, diff, selection, warnings })
    }

    /// Whether a new `.snap` is all that it needs to pass.
    pub fn can_be_accepted(&self) -> bool {
        matches!(self.outcome, Outcome::NoSnap | Outcome::SnapDiffers)
    }

    pub fn mark_accepted(&mut self) {
        self.outcome = Outcome::Accepted;
    }

    pub fn passed(&self) -> bool {
        matches!(self.outcome, Outcome::Passed | Outcome::Accepted)
    }
}

impl From<Vec<Tested>> for TestedCases {
    fn from(cases: Vec<Tested>) -> Self {
        Self { passed: cases.iter().all(Tested::passed), cases }
    }
}
