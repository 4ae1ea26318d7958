//! Deoptimizations as text and JSON.

use std::collections::BTreeSet;
use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::coverage::traps::{Deoptimization, Stored, TrapCause};
use crate::output::Column::{Left, Name, Right};
use crate::output::{Page, counted, listed, or_dash, row};
use crate::training::Receiver;

pub(crate) const TRAPS_TITLE: &str =
    "Where compiled code trapped, and fell back to the interpreter";

impl fmt::Display for TrapCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A sentence for each cause among them.
pub(crate) fn advice_on_traps(all: &[Deoptimization<'_>]) -> impl Iterator<Item = String> + use<> {
    BTreeSet::from_iter(all.iter().map(|it| it.cause)).into_iter().map(|cause| {
        let Some(cause) = cause else {
            return "For the causes, give the cache, or a snapshot with the profiles.".into();
        };
        let advice = match cause {
            TrapCause::NeverRecorded => "the stored profile never recorded this case. Training that runs it may cure the trap",
            TrapCause::OtherReceivers => "production met a class that the stored profile does not have there. Training that uses it may cure the trap",
            TrapCause::ErasedReceivers => "the JVM erased receivers there, such as lambdas. More training does not cure that",
            TrapCause::NoProfile => "the method has no stored profile, so C2 went by production's own",
            TrapCause::Other => "the stored profile does not explain it",
        };
        format!("{cause}: {advice}.")
    })
}

impl fmt::Display for Stored<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let met = |rows: &[Receiver]| {
            listed(rows.iter().map(|it| format!("{} on {}", it.count, it.class)))
        };
        match *self {
            Self::NotRead => f.write_str("not read"),
            Self::NoProfile => f.write_str("no profile"),
            Self::Call(call) => {
                write!(f, "{}", counted(call.total() as usize, "call"))?;
                if !call.receivers.is_empty() {
                    write!(f, ", {}", met(&call.receivers))?;
                }
                call.removed_calls.map_or(Ok(()), |count| write!(f, "; about {count} erased"))
            }
            Self::TypeCheck(check) if check.receivers.is_empty() => f.write_str("no class"),
            Self::TypeCheck(check) => write!(f, "checked {}", met(&check.receivers)),
            Self::Branch(it) => {
                write!(f, "taken {} times, and {} times not", it.taken, it.not_taken.unwrap_or(0))
            }
            Self::Switch(it) => {
                let counts = it.cases.iter().map(|case| case.count).chain([it.default]);
                write!(
                    f,
                    "{} of {} cases taken",
                    counts.filter(|&count| count > 0).count(),
                    it.cases.len() + 1
                )
            }
            Self::Trap => f.write_str("a trap"),
            Self::Nothing => f.write_str("no trap"),
        }
    }
}

impl Deoptimization<'_> {
    /// `Pay::book, line 3`
    pub(crate) fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}, line {line}", self.trap.method.short()),
            None => format!("{}, bytecode {}", self.trap.method.short(), self.trap.bci),
        }
    }
}

/// Only the traps that more training may cure.
pub(super) fn curable_text(page: &mut Page, all: &[Deoptimization<'_>]) {
    let is_curable = |it: &&Deoptimization<'_>| {
        matches!(it.cause, Some(TrapCause::NeverRecorded | TrapCause::OtherReceivers))
    };
    let curable = Vec::from_iter(all.iter().filter(is_curable));
    if !curable.is_empty() {
        page.heading("Where compiled code trapped on a case that training never ran");
        page.table([Right("traps"), Name("place")], &curable, |it| row![it.count, it.place()]);
    }
}

pub(super) fn text(page: &mut Page, all: &[Deoptimization<'_>]) {
    page.heading(TRAPS_TITLE);
    let columns = [
        Right("traps"),
        Left("cause"),
        Left("reason"),
        Left("place"),
        Left("in the stored profile"),
    ];
    page.table(columns, all, |it| {
        row![it.count, or_dash(it.cause), it.trap.reason, it.place(), it.stored]
    });
    advice_on_traps(&all[..all.len().min(page.limit())]).for_each(|advice| page.note(advice));
}

impl Serialize for Deoptimization<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("method", &self.trap.method)?;
        map.serialize_entry("bci", &self.trap.bci)?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry("reason", &self.trap.reason)?;
        map.serialize_entry("count", &self.count)?;
        map.serialize_entry("cause", &self.cause)?;
        map.serialize_entry("stored", &self.stored.to_string())?;
        map.end()
    }
}
