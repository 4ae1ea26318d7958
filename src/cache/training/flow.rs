//! How often each instruction ran, worked out from the branch counters.
//!
//! When a receiver's class is left out of the cache its counts are zeroed without a mark.
//! Only the flow into the site tells that apart from a call that never ran.

use super::record_format::Record;
use crate::cache::class::{Code, Instruction};
use crate::cache::error::{Decoded, misfit};
use crate::cache::layout::RecordKind;
use crate::training::{Call, Invoke};

/// Counters race, and a profile can start in the middle of a call: small gaps mean nothing.
const MIN_MISSING_CALLS: u32 = 10;
/// Calls count as missing only if at least one in this many of those that reached the site is.
const MISSING_ONE_IN: u32 = 10;
/// How many instructions after a call are searched for the next counter.
const LOOKAHEAD: usize = 32;

pub(crate) struct Step<'a> {
    pub bci: u16,
    pub instruction: Instruction,
    pub record: Option<Record<'a>>,
}

/// Gives each instruction its record. A record that belongs to none is an error.
pub(crate) fn pair_with_records<'a>(
    code: &Code<'_>,
    records: Vec<Record<'a>>,
) -> Decoded<Vec<Step<'a>>> {
    let mut records = records.into_iter().peekable();
    let mut steps = Vec::with_capacity(usize::from(code.size()) / 2 + 1);
    let mut bci = 0;
    while bci < code.size() {
        let (instruction, next) = code.instruction(bci)?;
        steps.push(Step { bci, instruction, record: records.next_if(|record| record.bci == bci) });
        bci = next;
    }
    match records.next() {
        Some(record) => Err(misfit!(StrayRecord(record.bci))),
        None => Ok(steps),
    }
}

pub(crate) fn case_counts(record: &Record<'_>) -> impl Iterator<Item = u32> {
    (3..record.cells.len()).step_by(2).map(|cell| record.count(cell))
}

pub(crate) struct Flow {
    /// By bytecode index.
    jumps_to: Vec<u32>,
    falling_through: u32,
    may_have_thrown: bool,
}

/// How often an instruction ran.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    pub count: u32,
    /// A call since the last branch may have thrown, and made it fewer.
    is_upper_bound: bool,
}

impl Flow {
    pub fn new(steps: &[Step<'_>], invocations: u32) -> Self {
        let mut jumps_to = vec![0u32; steps.last().map_or(0, |step| usize::from(step.bci) + 1)];
        let mut add = |target: u16, count| {
            if let Some(total) = jumps_to.get_mut(usize::from(target)) {
                *total = total.saturating_add(count);
            }
        };
        for step in steps {
            let Some(record) = &step.record else { continue };
            match &step.instruction {
                Instruction::Branch { target }
                | Instruction::Jump { target }
                | Instruction::Subroutine { target } => {
                    add(*target, record.count(0));
                }
                Instruction::Switch { default, cases } => {
                    add(*default, record.count(1));
                    cases
                        .iter()
                        .zip(case_counts(record))
                        .for_each(|(&(_, target), count)| add(target, count));
                }
                Instruction::Plain | Instruction::Call { .. } | Instruction::Exit => {}
            }
        }
        Self { jumps_to, falling_through: invocations, may_have_thrown: false }
    }

    /// Steps must be entered in order.
    pub fn enter(&mut self, step: &Step<'_>) -> Reached {
        let count = self.falling_through.saturating_add(self.jumps_to[usize::from(step.bci)]);
        let reached = Reached { count, is_upper_bound: self.may_have_thrown };
        if !matches!(step.instruction, Instruction::Plain) {
            self.may_have_thrown = matches!(step.instruction, Instruction::Call { .. });
        }
        self.falling_through = match (&step.instruction, &step.record) {
            (Instruction::Jump { .. } | Instruction::Switch { .. } | Instruction::Exit, _) => 0,
            (Instruction::Branch { .. }, Some(record)) => record.count(2),
            // A counter of its own corrects for exceptions that were thrown or caught before it.
            _ => step.own_count().unwrap_or(count),
        };
        reached
    }
}

impl Step<'_> {
    pub fn is_branch(&self) -> bool {
        matches!(self.instruction, Instruction::Branch { .. } | Instruction::Switch { .. })
    }

    /// How often it ran, if it has a counter that no removal can have zeroed.
    pub fn own_count(&self) -> Option<u32> {
        let record = self.record.as_ref()?;
        match self.instruction {
            Instruction::Branch { .. } => Some(record.count(0).saturating_add(record.count(2))),
            Instruction::Switch { .. } => {
                Some(case_counts(record).fold(record.count(1), u32::saturating_add))
            }
            _ => matches!(
                record.kind,
                RecordKind::Jump | RecordKind::Counter | RecordKind::TypedCall
            )
            .then(|| record.count(0)),
        }
    }
}

/// How many calls reached a site that has a free row and are counted nowhere.
pub(crate) fn missing_calls(reached: Reached, call: &Call, following: &[Step<'_>]) -> Option<u32> {
    let missing = |reached: u32| {
        let missing = reached.saturating_sub(call.total().try_into().unwrap_or(u32::MAX));
        (missing >= MIN_MISSING_CALLS.max(reached / MISSING_ONE_IN)).then_some(missing)
    };
    // Removing a row zeroes the site's own count too.
    if call.count > 0 || missing(reached.count).is_none() {
        return None;
    }
    // C1 replaces these calls with code that counts nothing.
    if call.callee.as_str().starts_with('[') || call.callee.class() == "jdk.internal.misc.Unsafe" {
        return None;
    }
    // If an exception took the flow away before the site, the next counter falls short as well.
    let straight = following
        .iter()
        .take(LOOKAHEAD)
        .take_while(|step| !matches!(step.instruction, Instruction::Exit));
    match straight.filter_map(Step::own_count).next() {
        Some(next) => missing(next.min(reached.count)),
        // Without one it is a guess: lambdas are the likelier cause only behind an interface.
        None => missing(reached.count)
            .filter(|_| !reached.is_upper_bound || call.invoke == Invoke::Interface),
    }
}

/// A record has room for few reasons, so a pruned branch borrows that of an intrinsic.
pub(crate) fn trap_name(stored: &str, is_at_branch: bool) -> &str {
    if is_at_branch && stored == "intrinsic" { "unstable_if" } else { stored }
}
