//! What each kind of finding means, whichever method has it.

use crate::model::Kind;

pub(crate) const NO_MEASURED_COST: &str =
    "These are C2's decisions. What mending one does to a program's speed has not been measured.";

pub(crate) struct Description {
    pub summary: &'static str,
    pub cost: &'static str,
    pub advice: &'static str,
}

pub(crate) fn describe(kind: Kind) -> Description {
    match kind {
        Kind::OrderDependentInlining => Description {
            summary: "A big callee is inlined by the callers that met it before it was compiled",
            cost: "Production reuses the stored 0, so each of those callers gets a copy of this big method at every start.",
            advice: "See which callers have a copy: aotscope explain CACHE METHOD",
        },
        Kind::ImmatureProfile => Description {
            summary: "An inlined method's profile is too young for C2 to inline its calls",
            cost: "C2 reads every call count in it as unknown and leaves those calls out of line, in production too.",
            advice: "See its calls and their counts: aotscope explain CACHE METHOD",
        },
        Kind::PollutedBimorphic => Description {
            summary: "A few other calls keep C2 from inlining a site's two main receivers",
            cost: "Any count beside two receivers makes C2 emit a virtual call instead of inlining both, and the cache makes it permanent.",
            advice: "If production makes the other calls too, they belong in training, and the profile is right. \
                     If only a stub or a harness makes them, C2 inlines both receivers once they are gone.",
        },
        Kind::Megamorphic => Description {
            summary: "A hot site has no receiver that C2 can bet on",
            cost: "It stays a virtual call, and nothing behind it is inlined.",
            advice: "See the receivers, and compare them with production's: aotscope explain CACHE METHOD",
        },
        Kind::InliningBudget => Description {
            summary: "A C2 compile probably ran out of nodes or inlined bytecodes",
            cost: "Past the limit C2 refuses even small hot callees, so objects escape and checks stay in loops.",
            advice: "Confirm the estimate: run with -XX:+UnlockDiagnosticVMOptions -XX:CompileCommand=PrintInlining,METHOD",
        },
    }
}
