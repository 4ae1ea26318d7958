//! What a flight recording shows, as text and JSON.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::coverage::cause::Cause;
use crate::coverage::samples::{Caller, Sampled, Samples};
use crate::output::Column::{Left, Name, Right};
use crate::output::{Page, counted, or_dash, row, share};

pub(crate) const CALLERS_TITLE: &str = "Own code that led to untrained methods";
pub(crate) const CALLERS_ADVICE: &str = "Add to training the requests that run these. In a service, the samples of `main` are its start-up.";
const CALLERS_IN_A_FAILURE: usize = 5;

impl Samples<'_> {
    /// The share, or its range.
    pub(crate) fn figure(&self) -> String {
        match self.range() {
            Some([least, most]) => format!("between {least}% and {most}%"),
            None => share(self.trained, self.share().whole as u64),
        }
    }

    pub(crate) fn headline(&self) -> String {
        let (samples, figure) = (counted(self.share().whole, "sample"), self.figure());
        format!(
            "{} of production's {samples} were in a method with a training record ({figure}).",
            self.trained
        )
    }

    /// What a reader must know of the headline.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let few = self.range().map(|_| {
            "That is too few samples for one figure. Record for longer, or under more load.".into()
        });
        // A few such samples change nothing.
        let outside = (10 * self.outside_java > self.total).then(|| {
            format!("Not counted: {} more, in native code or without a stack.", self.outside_java)
        });
        let routes = self.lacks_routes.then(|| "The recording has too many call paths to keep, so some callers have too few samples.".into());
        let truncated = (self.truncated > 0).then(|| {
            format!(
                "The recorder cut the stacks of {}, so the outer callers have too few. Record with -XX:FlightRecorderOptions:stackdepth=2048",
                counted(self.truncated as usize, "sample")
            )
        });
        [few, outside, routes, truncated].into_iter().flatten()
    }

    /// Those that more training could give a record.
    pub(crate) fn untrained(&self) -> Vec<&Sampled<'_>> {
        self.methods.iter().filter(|it| it.cause == Some(Cause::NeverTrained)).collect()
    }

    pub(crate) fn why_too_low(&self) -> Vec<String> {
        let callers = self.own_callers.iter().take(CALLERS_IN_A_FAILURE).map(|it| {
            let samples = counted(it.untrained_samples as usize, "sample");
            format!("{} led to {samples} in untrained methods", it.name.short())
        });
        let methods = self.untrained().into_iter().map(|it| {
            format!(
                "{} has {} and no record",
                it.name.short(),
                counted(it.samples as usize, "sample")
            )
        });
        self.notes().chain(callers).chain(methods).collect()
    }

    pub(super) fn text(&self, page: &mut Page) {
        if !self.own_callers.is_empty() {
            page.heading(CALLERS_TITLE);
            let columns = [Right("untrained"), Right("of samples"), Left("record"), Name("method")];
            page.table(columns, &self.own_callers, |it| {
                let record = if it.is_trained { "yes" } else { "no" };
                row![it.untrained_samples, it.samples, record, it.name.short()]
            });
            page.note(CALLERS_ADVICE);
        }
        let untrained = self.untrained();
        if !untrained.is_empty() {
            page.heading("The hottest methods without a training record");
            let callers = Left("mostly called through").only_if(!page.is_short());
            page.table([Right("samples"), callers, Name("method")], &untrained, |it| {
                row![it.samples, or_dash(it.own_caller.map(|it| it.short())), it.name.short()]
            });
        }
        // Nobody can do anything about the classes that are made at run time.
        let is_short = page.is_short();
        let is_shown = |cause: &Cause<'_>| match cause {
            Cause::NeverTrained => false,
            Cause::HiddenClass | Cause::Generated => !is_short,
            _ => true,
        };
        let mut by_cause = BTreeMap::<_, u64>::new();
        for method in &self.methods {
            if let Some(cause) = method.cause.filter(is_shown) {
                *by_cause.entry(cause).or_default() += method.samples;
            }
        }
        if !by_cause.is_empty() {
            page.heading("Samples that more training would not change");
            let rows = by_cause.iter().map(|(cause, samples)| row![samples, cause]);
            page.whole_table([Right(""), Left("")], rows);
            let huge =
                Vec::from_iter(self.methods.iter().filter(|it| it.cause == Some(Cause::TooBig)));
            page.table([Right("samples"), Name("too big to compile")], &huge, |it| {
                row![it.samples, it.name.short()]
            });
        }
    }
}

impl Serialize for Samples<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("total", &self.total)?;
        map.serialize_entry("trained", &self.trained)?;
        map.serialize_entry("outside_java", &self.outside_java)?;
        map.serialize_entry("truncated", &self.truncated)?;
        map.serialize_entry("percent_range", &self.range())?;
        map.end()
    }
}

impl Serialize for Sampled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("method", self.name)?;
        map.serialize_entry("samples", &self.samples)?;
        map.serialize_entry("trained", &self.cause.is_none())?;
        map.serialize_entry("cause", &self.cause.map(Cause::key))?;
        map.serialize_entry("own_caller", &self.own_caller)?;
        map.end()
    }
}

impl Serialize for Caller<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("method", self.name)?;
        map.serialize_entry("samples", &self.samples)?;
        map.serialize_entry("untrained_samples", &self.untrained_samples)?;
        map.serialize_entry("trained", &self.is_trained)?;
        map.end()
    }
}
