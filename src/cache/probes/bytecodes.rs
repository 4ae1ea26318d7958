//! The invariant of the table that gives the Java opcode behind each of HotSpot's own.

use super::evidence::{Evidence, INTEGER};
use super::outcome::{Outcome, all};
use crate::cache::class::opcodes::{ALOAD_0, GETFIELD};
use crate::cache::class::{Code, Declaration};
use crate::cache::layout::Bytecodes;

/// Every method's instructions end where it does, and a well-known getter reads as one.
pub(crate) fn opcodes_fit<'a>(e: &Evidence<'_, 'a>, opcodes: &Bytecodes) -> Outcome {
    let code =
        |it: &Declaration<'a>| it.body(e.objects).map(|(bytes, _)| Code::new(bytes, opcodes));
    let is_getter =
        |code: Code<'_>| [0, 1].map(|at| code.java_opcode(at)) == [Some(ALOAD_0), Some(GETFIELD)];
    all(e.declarations(), |it| code(it)?.shape().map(|_| true))
        .and(|| e.method(INTEGER, "intValue").and_then(|it| code(&it)).map(is_getter))
}
