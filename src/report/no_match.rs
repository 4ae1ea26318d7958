//! Says that a pattern matches nothing, and what it nearly matches.

use std::fmt;

use super::wording;
use crate::analysis::no_match::{ClassPresence, NoMatch};
use crate::model::printable::Printable;

impl fmt::Display for NoMatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} matches no method with a training record.", self.pattern)?;
        if let Some(note) = wording::narrowing(self.training) {
            write!(f, " {note}")?;
        }
        match self.class {
            None => {}
            Some(ClassPresence::Unknown) => f.write_str(
                " Only the cache, or a snapshot written `--with classes`, can tell whether its class is in the cache.",
            )?,
            Some(ClassPresence::Present(class)) => {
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
        self.near_names.iter().try_for_each(|name| write!(f, "\n    {}", Printable(name)))
    }
}
