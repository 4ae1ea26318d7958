//! Says that a pattern matches nothing, and what it nearly matches.

use std::fmt;

use super::{ClassPresence, NoMatch};
use crate::error::Error;
use crate::output::{Printable, listed};
use crate::training::narrowing;

const NEXT_LINE: &str = "\n    ";

impl fmt::Display for NoMatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} matches no method with a training record.", self.pattern)?;
        if let Some(note) = narrowing(self.training) {
            write!(f, " {note}")?;
        }
        if self.pattern.members().is_empty() && !self.pattern.as_typed().contains('*') {
            f.write_str(" It may be the spelling that was not understood: try the form `java.lang.String::indexOf`.")?;
        }
        match &self.class {
            None => {}
            Some(ClassPresence::Unknown) => f.write_str(
                " Only the cache, or a snapshot written `--with classes`, can tell whether its class is in the cache.",
            )?,
            Some(ClassPresence::Hidden) => f.write_str(
                " A lambda's class never has one. Its body is a method of the class that holds it, called `lambda$…`.",
            )?,
            Some(ClassPresence::WithOtherParameters(class, selectors)) => {
                let selectors = listed(selectors.iter().map(|selector| Printable(selector)));
                write!(f, " The class {class} has that method with other types: {selectors}.")?;
            }
            Some(ClassPresence::WithoutTheMethod(class)) => {
                write!(f, " The class {class} is in the cache, but declares no such method.")?;
            }
            Some(ClassPresence::Absent) => f.write_str(
                " Its class is not in the cache: the training run never loaded it, or the JVM left it out \
                 (-Xlog:aot says why).",
            )?,
        }
        if !self.near_names.is_empty() {
            f.write_str(" Near names:")?;
        }
        self.near_names.iter().try_for_each(|name| write!(f, "{NEXT_LINE}{}", Printable(name)))
    }
}

impl From<NoMatch<'_>> for Error {
    fn from(miss: NoMatch<'_>) -> Self {
        let text = miss.to_string();
        let mut lines = text.split(NEXT_LINE).map(String::from);
        Self::invalid(lines.next().unwrap_or_default()).with_details(lines.collect())
    }
}
