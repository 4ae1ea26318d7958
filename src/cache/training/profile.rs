//! Decodes a MethodData by walking its records beside the method's instructions.

use std::collections::BTreeMap;

use super::flow::{self, Flow, Step, pair_with_records};
use super::record_format::{Record, RecordFormat};
use crate::cache::class::{Declaration, Instruction, LineTable, Names, Pool};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::{Profiles, RecordKind};
use crate::cache::raw::{Object, non_null};
use crate::training::{Branch, Call, Case, Invoke, Profile, Receiver, Switch, Trap, TypeCheck};

pub(crate) const RECOMPILED: u32 = 1 << 31;
pub(crate) const SEVERAL_REASONS: u32 = !RECOMPILED;

pub(crate) fn read<'a>(
    names: &mut Names<'_, 'a>,
    format: &RecordFormat,
    method: &Declaration<'a>,
    data: Object<'a>,
    invocations: u32,
) -> Decoded<Profile> {
    let objects = names.objects;
    let layout = &objects.layout.method_data;
    let bytes = data.bytes(layout.data.0.into(), data.u32(layout.data_size)? as usize)?;
    let code = method.code(objects)?;
    objects.budget.decode(bytes.len() + usize::from(code.size()))?;
    let steps = pair_with_records(&code, format.split(bytes)?)?;
    let mut flow = Flow::new(&steps, invocations);

    let mut profile = Profile::default();
    if !layout.trap_hist.is_open() && !layout.nof_decompiles.is_open() {
        let histogram =
            data.bytes(layout.trap_hist.into(), objects.layout.profiles.trap_hist_size.into())?;
        profile.trap_counts = trap_counts(histogram, &objects.layout.profiles);
        profile.decompiles = Some(data.u32(layout.nof_decompiles)?);
    }
    let mut decoder =
        Decoder { names, format, pool: method.pool, lines: method.line_table(objects)?, profile };
    for (index, step) in steps.iter().enumerate() {
        let reached = flow.enter(step);
        decoder.profile.live_instructions += u32::from(reached.count > 0);
        if let Some(record) = &step.record {
            decoder.site(&step.instruction, record, |call| {
                flow::missing_calls(reached, call, &steps[index + 1..])
            })?;
            decoder.trap(step, record)?;
        }
    }
    Ok(decoder.profile)
}

fn trap_counts(histogram: &[u8], layout: &Profiles) -> BTreeMap<String, u32> {
    let mut counts = BTreeMap::new();
    for (index, &count) in histogram.iter().enumerate().filter(|&(_, &count)| count > 0) {
        if let Some(reason) = layout.trap_reasons.iter().cycle().nth(index) {
            *counts.entry(reason.clone()).or_default() += u32::from(count);
        }
    }
    counts
}

struct Decoder<'d, 'o, 'a> {
    names: &'d mut Names<'o, 'a>,
    format: &'d RecordFormat,
    pool: Pool<'a>,
    lines: LineTable,
    profile: Profile,
}

impl Decoder<'_, '_, '_> {
    fn site(
        &mut self,
        instruction: &Instruction,
        record: &Record<'_>,
        missing_calls: impl Fn(&Call) -> Option<u32>,
    ) -> Decoded<()> {
        use RecordKind as Kind;
        let (bci, line) = (record.bci, self.lines.line_at(record.bci));
        match (instruction, record.kind) {
            (&Instruction::Call { invoke, operand }, Kind::Counter | Kind::TypedCall) => {
                let call = self.call(record, invoke, operand)?;
                self.profile.calls.push(call);
            }
            (
                &Instruction::Call { invoke, operand },
                Kind::VirtualCall | Kind::TypedVirtualCall,
            ) => {
                let mut call = Call {
                    receivers: self.receivers(record)?,
                    ..self.call(record, invoke, operand)?
                };
                if invoke.selects_by_receiver() && call.receivers.len() < self.format.receiver_rows
                {
                    call.removed_calls = missing_calls(&call);
                }
                self.profile.calls.push(call);
            }
            (&Instruction::Branch { target }, Kind::Branch | Kind::ReferenceCompare) => {
                let (taken, not_taken) = (record.count(0), Some(record.count(2)));
                self.profile.branches.push(Branch { bci, line, target, taken, not_taken });
            }
            (&Instruction::Jump { target } | &Instruction::Subroutine { target }, Kind::Jump) => {
                self.profile.branches.push(Branch {
                    bci,
                    line,
                    target,
                    taken: record.count(0),
                    not_taken: None,
                });
            }
            (Instruction::Switch { cases, .. }, Kind::Switch) => {
                ensure!(record.cells.len() == 3 + 2 * cases.len(), OtherCases(bci));
                let cases = cases.iter().zip(flow::case_counts(record));
                let cases = cases.map(|(&(key, _), count)| Case { key, count }).collect();
                self.profile.switches.push(Switch { bci, line, default: record.count(1), cases });
            }
            (Instruction::Plain, Kind::TypeCheck | Kind::ArrayStore) => {
                let receivers = self.receivers(record)?;
                self.profile.type_checks.push(TypeCheck {
                    bci,
                    line,
                    count: record.count(0),
                    receivers,
                });
            }
            (Instruction::Plain, Kind::Bit | Kind::ArrayLoad)
            | (Instruction::Plain | Instruction::Exit, Kind::Ret) => {}
            (_, kind) => {
                return Err(misfit!(UnsuitedRecord(format!("{kind:?}"), bci)));
            }
        }
        Ok(())
    }

    fn call(&mut self, record: &Record<'_>, invoke: Invoke, operand: u16) -> Decoded<Call> {
        let reference = match invoke {
            Invoke::Dynamic => self.pool.dynamic_call(self.names.objects, operand)?,
            _ => self.pool.call(self.names.objects, operand)?,
        };
        Ok(Call {
            bci: record.bci,
            line: self.lines.line_at(record.bci),
            invoke,
            callee: self.names.reference(reference)?,
            count: record.count(0),
            receivers: Vec::new(),
            removed_calls: None,
        })
    }

    /// The filled rows, commonest first.
    fn receivers(&mut self, record: &Record<'_>) -> Decoded<Vec<Receiver>> {
        let mut receivers = Vec::new();
        for cell in (0..self.format.receiver_rows).map(|row| 1 + 2 * row) {
            if let Some(address) = record.cells.get(cell).copied().and_then(non_null) {
                let class =
                    self.names.class(self.names.objects.instance_or_array_class(address)?)?;
                receivers.push(Receiver { class, count: record.count(cell + 1) });
            }
        }
        receivers.sort_by_key(|receiver| std::cmp::Reverse(receiver.count));
        Ok(receivers)
    }

    fn trap(&mut self, step: &Step<'_>, record: &Record<'_>) -> Decoded<()> {
        if record.trap_state == 0 {
            return Ok(());
        }
        let reasons = &self.names.objects.layout.profiles.trap_reasons;
        let reason = match record.trap_state & !RECOMPILED {
            SEVERAL_REASONS => "several",
            index => reasons.get(index as usize).ok_or_else(|| misfit!(UnknownTrap(index)))?,
        };
        self.profile.traps.push(Trap {
            bci: record.bci,
            line: self.lines.line_at(record.bci),
            reason: flow::trap_name(reason, step.is_branch()).to_owned(),
            recompiled: record.trap_state & RECOMPILED != 0,
        });
        Ok(())
    }
}
