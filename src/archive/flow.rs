//! How often each instruction ran, worked out from the branch counters.
//!
//! When a receiver's class is left out of the cache its counts are zeroed without a mark.
//! Only the flow into the site tells that apart from a call that never ran.

use super::bytecode::{Code, Instruction};
use super::error::{Result, misfit};
use super::layout::RecordKind;
use super::records::Record;
use crate::training::Call;

/// Counters race, and a profile can start in the middle of a call: small gaps mean nothing.
const MIN_MISSING_CALLS: u32 = 10;
const MIN_MISSING_SHARE: u32 = 10;

pub(super) struct Step<'a> {
    bci: u16,
    pub instruction: Instruction,
    pub record: Option<Record<'a>>,
}

/// Gives each instruction its record. A record that belongs to none is an error.
pub(super) fn pair<'a>(code: &Code<'_>, records: Vec<Record<'a>>) -> Result<Vec<Step<'a>>> {
    let mut records = records.into_iter().peekable();
    let mut steps = Vec::with_capacity(usize::from(code.size()) / 2 + 1);
    let mut bci = 0;
    while bci < code.size() {
        let (instruction, next) = code.instruction(bci)?;
        steps.push(Step { bci, instruction, record: records.next_if(|record| record.bci == bci) });
        bci = next;
    }
    match records.next() {
        Some(record) => Err(misfit!("no instruction has the record for bytecode {}", record.bci)),
        None => Ok(steps),
    }
}

pub(super) fn case_counts(record: &Record<'_>) -> impl Iterator<Item = u32> {
    (3..record.cells.len()).step_by(2).map(|cell| record.count(cell))
}

pub(super) struct Flow {
    /// By bytecode index.
    jumps_to: Vec<u32>,
    falling_through: u32,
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
        Self { jumps_to, falling_through: invocations }
    }

    /// How often the step ran. Steps must be entered in order.
    pub fn enter(&mut self, step: &Step<'_>) -> u32 {
        let reached = self.falling_through.saturating_add(self.jumps_to[usize::from(step.bci)]);
        self.falling_through = match (&step.instruction, &step.record) {
            (Instruction::Jump { .. } | Instruction::Switch { .. } | Instruction::Exit, _) => 0,
            (Instruction::Branch { .. }, Some(record)) => record.count(2),
            // Its own counter corrects for exceptions that were thrown or caught before it.
            (_, Some(record))
                if matches!(record.kind, RecordKind::Counter | RecordKind::TypedCall) =>
            {
                record.count(0)
            }
            _ => reached,
        };
        reached
    }
}

/// How many calls reached a site that has a free row and are counted nowhere.
pub(super) fn missing_calls(reached: u32, call: &Call) -> Option<u32> {
    let missing = reached.saturating_sub(call.total().try_into().unwrap_or(u32::MAX));
    // Removing a row zeroes the site's own count too.
    (call.count == 0 && missing >= MIN_MISSING_CALLS.max(reached / MIN_MISSING_SHARE))
        .then_some(missing)
}
