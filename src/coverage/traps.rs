//! Where production's compiled code trapped, and what the stored profile says there.

use std::cmp::Reverse;

use serde::Serialize;

use crate::own::OwnCode;
use crate::production::{LoggedTrap, ProductionRun};
use crate::training::{
    Branch, Call, Filter, Profile, Section, Switch, Training, TypeCheck, is_named_like_the_jdks,
};

/// The traps of one place and reason.
#[derive(Debug)]
pub(crate) struct Deoptimization<'a> {
    pub trap: &'a LoggedTrap,
    pub count: u64,
    pub line: Option<u16>,
    pub stored: Stored<'a>,
    /// `None` if the profiles were not read.
    pub cause: Option<TrapCause>,
    /// Where own code is not known, all that is not the JDK's.
    pub is_own: bool,
}

/// What the stored profile has at a bytecode index.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stored<'a> {
    NotRead,
    NoProfile,
    Call(&'a Call),
    TypeCheck(&'a TypeCheck),
    Branch(&'a Branch),
    Switch(&'a Switch),
    /// Training's code trapped there too.
    Trap,
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TrapCause {
    NeverRecorded,
    OtherReceivers,
    ErasedReceivers,
    NoProfile,
    Other,
}

impl TrapCause {
    /// Whether production did something that training did not.
    pub fn may_be_trained(self) -> bool {
        matches!(self, Self::NeverRecorded | Self::OtherReceivers)
    }
}

/// What training may cure comes first, and in each cause own code.
pub(super) fn of<'a>(
    training: &'a Training,
    run: &'a ProductionRun,
    only: &Filter,
    own: Option<&OwnCode<'_>>,
) -> Vec<Deoptimization<'a>> {
    let traps = run.traps.iter().filter(|(trap, _)| only.admits(&trap.method));
    let mut all = Vec::from_iter(traps.map(|(trap, &count)| {
        let profile = training.records_of(&trap.method).iter().find_map(|it| it.profile.as_deref());
        let (stored, line) = match profile {
            _ if !training.has_section(Section::Profiles) => (Stored::NotRead, None),
            Some(profile) => stored_at(profile, trap.bci),
            None => (Stored::NoProfile, None),
        };
        let has_trapped =
            profile.is_some_and(|it| it.traps.binary_search_by_key(&trap.bci, |it| it.bci).is_ok());
        let class = trap.method.class();
        let is_own = own.map_or(!is_named_like_the_jdks(class), |own| own.has_class(class));
        Deoptimization {
            trap,
            count,
            line,
            stored,
            cause: cause(&trap.reason, stored, has_trapped),
            is_own,
        }
    }));
    all.sort_by_key(|it| {
        (it.cause, !it.is_own, Reverse(it.count), &it.trap.method, it.trap.bci, &it.trap.reason)
    });
    all
}

/// With its line, which a profile has only for the instructions that it records.
fn stored_at(profile: &Profile, bci: u16) -> (Stored<'_>, Option<u16>) {
    fn find<T>(list: &[T], bci: u16, bci_of: fn(&T) -> u16) -> Option<&T> {
        list.binary_search_by_key(&bci, bci_of).ok().map(|at| &list[at])
    }
    let call = profile.call_at(bci).map(|it| (Stored::Call(it), it.line));
    let check =
        find(&profile.type_checks, bci, |it| it.bci).map(|it| (Stored::TypeCheck(it), it.line));
    let branch = find(&profile.branches, bci, |it| it.bci).map(|it| (Stored::Branch(it), it.line));
    let switch = find(&profile.switches, bci, |it| it.bci).map(|it| (Stored::Switch(it), it.line));
    let trap = find(&profile.traps, bci, |it| it.bci).map(|it| (Stored::Trap, it.line));
    call.or(check).or(branch).or(switch).or(trap).unwrap_or((Stored::Nothing, None))
}

fn cause(reason: &str, stored: Stored<'_>, has_trapped_in_training: bool) -> Option<TrapCause> {
    let is_of_receiver = reason.ends_with("class_check") || reason.starts_with("bimorphic");
    let is_of_path = reason.starts_with("unstable_") || reason == "unreached";
    let is_of_exception = matches!(reason, "null_check" | "range_check" | "div0_check");
    Some(match stored {
        Stored::NotRead => return None,
        Stored::NoProfile => TrapCause::NoProfile,
        Stored::Call(call) if is_of_receiver && call.removed_calls.is_some() => {
            TrapCause::ErasedReceivers
        }
        Stored::Call(Call { receivers, .. }) | Stored::TypeCheck(TypeCheck { receivers, .. })
            if is_of_receiver && !receivers.is_empty() =>
        {
            TrapCause::OtherReceivers
        }
        Stored::Call(call)
            if (is_of_receiver || is_of_path)
                && call.total() == 0
                && call.removed_calls.is_none() =>
        {
            TrapCause::NeverRecorded
        }
        Stored::Branch(it) if is_of_path && (it.taken == 0 || it.not_taken == Some(0)) => {
            TrapCause::NeverRecorded
        }
        Stored::Switch(it)
            if is_of_path && (it.default == 0 || it.cases.iter().any(|case| case.count == 0)) =>
        {
            TrapCause::NeverRecorded
        }
        _ if is_of_exception && !has_trapped_in_training => TrapCause::NeverRecorded,
        _ => TrapCause::Other,
    })
}
