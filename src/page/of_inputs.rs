//! From what a user named to the page.

use super::overview::Overview;
use crate::error::{Error, Result};
use crate::inputs::{Inputs, Run};
use crate::production::text::LOG_OPTION;
use crate::select::{Applied, Curve, Rule};
use crate::training::{Thresholds, file_name};

impl Inputs {
    /// The report on all of them. Its picture has a curve for each of `rules` too.
    pub fn to_html(&self, rules: &[Rule], thresholds: &Thresholds) -> Result<String> {
        // The page may be passed on, so it has no folders.
        let name_of = |run: &Run| file_name(&run.name).to_owned();
        let (training, old) =
            (self.training().to_shown(), self.baseline.as_ref().map(|it| it.training.to_shown()));
        let overview = Overview::of(&training, self.log(), self.recording(), thresholds);
        let mut overview =
            overview.map_err(|error| error.at(&self.run.name))?.with_name(name_of(&self.run));
        overview.requirements = self.run.requirements.as_deref().cloned();
        for rule in rules {
            let log = self.log().filter(|it| it.shows_compile_time()).ok_or_else(|| {
                Error::invalid(format!("a rule's curve needs a log that shows compile time. Run production with {LOG_OPTION}"))
            })?;
            let curve = Applied::of(rule, self.training()).and_then(|it| Curve::of(&it, log));
            overview.curves.push(curve.map_err(|error| error.at(&self.run.name))?);
        }
        if let Some((run, old)) = self.baseline.as_ref().zip(old.as_ref()) {
            overview = overview.with_baseline(name_of(run), old)?;
        }
        Ok(overview.to_html())
    }
}
