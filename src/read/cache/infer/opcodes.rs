//! Which Java opcode stands behind each of HotSpot's own. A release that adds one moves the rest.

use std::iter;

use super::evidence::Evidence;
use super::header::only;
use super::probe::{all, any};
use crate::read::cache::bytecode::Code;
use crate::read::cache::layout::Bytecodes;
use crate::read::cache::opcodes::{ALOAD_0, GETFIELD};

const MAX_SHIFT: i8 = 16;

/// Those of the nearest layout, or else the only shift of them that fits. If none does, they are left empty.
pub(super) fn find(evidence: &Evidence<'_, '_>, nearest: &Bytecodes) -> Bytecodes {
    if fit(evidence, nearest) {
        return nearest.clone();
    }
    let shifts = (-MAX_SHIFT..=MAX_SHIFT).map(|by| shifted(nearest, by));
    only(shifts.filter(|it| fit(evidence, it)))
        .unwrap_or(Bytecodes { rewritten: Vec::new(), ..nearest.clone() })
}

/// Every method's instructions end where it does, and a well-known getter reads as one.
pub(super) fn fit(evidence: &Evidence<'_, '_>, opcodes: &Bytecodes) -> bool {
    let codes =
        || evidence.declarations().map(|it| it.body().map(|(bytes, _)| Code::new(bytes, opcodes)));
    let known = evidence.method("java/lang/Integer", "intValue");
    let getter = known.and_then(|it| it.body()).map(|(bytes, _)| Code::new(bytes, opcodes));
    all(codes(), |code| code?.shape().map(|_| true))
        && any(getter, |code| {
            Ok([0, 1].map(|at| code.java_opcode(at)) == [Some(ALOAD_0), Some(GETFIELD)])
        })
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
