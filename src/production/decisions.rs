//! What C2 decided at each call, in each of production's compiles.

use super::method::LoggedMethod;

/// Only a log with `jit+inlining=debug` has any.
#[derive(Debug, Clone, Default)]
pub(crate) struct Decisions {
    /// Each method that the compiles name, once.
    pub methods: Vec<LoggedMethod>,
    pub compiles: Vec<C2Compile>,
    /// The log does not tell its compilers' threads apart, so a line may be taken for another compile's.
    pub is_mixed: bool,
    /// There were too many to keep.
    pub is_overfull: bool,
}

/// A position among the methods of the decisions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LoggedId(pub u32);

#[derive(Debug, Clone)]
pub(crate) struct C2Compile {
    pub root: LoggedId,
    /// True for the compile of a running loop, which is only a part of its method.
    pub is_loop: bool,
    /// The log goes on until its end.
    pub is_finished: bool,
    /// A call comes after the one that brought in its caller.
    pub calls: Vec<Decision>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Decision {
    /// The position of the decision that inlined the caller. `None` for a call in the root.
    pub inside: Option<u32>,
    pub bci: u16,
    pub callee: LoggedId,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Inlined,
    /// `low call site frequency`
    Rare,
    /// The callee is over the limits for a call that is not frequent.
    TooBigUnlessFrequent,
    /// The compile has run out of nodes or of inlined bytecodes.
    OverBudget,
    /// An intrinsic, or a refusal that no count could change.
    Other,
}

impl Decisions {
    pub fn method(&self, id: LoggedId) -> &LoggedMethod {
        &self.methods[id.0 as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.compiles.iter().all(|compile| compile.calls.is_empty())
    }
}
