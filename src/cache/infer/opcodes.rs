//! Which Java opcode stands behind each of HotSpot's own. A release that adds one moves the rest.

use std::iter;

use crate::cache::class::opcodes::{ALOAD_0, GETFIELD};
use crate::cache::layout::Bytecodes;
use crate::cache::probes::{Evidence, only, opcodes_fit};

const MAX_SHIFT: i8 = 16;

/// Those of the nearest layout, or else the only shift of them that fits. If none does, they are left empty.
pub(crate) fn find(evidence: &Evidence<'_, '_>, nearest: &Bytecodes) -> Bytecodes {
    if opcodes_fit(evidence, nearest).holds() {
        return nearest.clone();
    }
    let shifts = (-MAX_SHIFT..=MAX_SHIFT).map(|by| shifted(nearest, by));
    only(shifts.filter(|it| opcodes_fit(evidence, it).holds()))
        .unwrap_or(Bytecodes { rewritten: Vec::new(), ..nearest.clone() })
}

/// New opcodes come among the quick field accesses at the start. Which of those read and which
/// write is not known, and nothing asks.
fn shifted(opcodes: &Bytecodes, by: i8) -> Bytecodes {
    let accesses = opcodes.rewritten.iter().take_while(|&&opcode| opcode != ALOAD_0).count();
    let moved = iter::repeat_n(GETFIELD, accesses.saturating_add_signed(by.into()));
    Bytecodes {
        invokehandle: opcodes.invokehandle.saturating_add_signed(by),
        rewritten: moved.chain(opcodes.rewritten[accesses..].iter().copied()).collect(),
    }
}
