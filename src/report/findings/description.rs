//! What each kind of finding means, whichever method has it.

use crate::model::finding_kind::Kind;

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
            advice: "Make it smaller, or keep it out of line and measure: aotscope directives CACHE",
        },
        Kind::ImmatureProfile => Description {
            summary: "An inlined method's profile is too young for C2 to inline its calls",
            cost: "C2 reads every call count in it as unknown and leaves those calls out of line, in production too.",
            advice: "Call this method more often in training before its callers reach C2, or lower -XX:ProfileMaturityPercentage.",
        },
        Kind::PollutedBimorphic => Description {
            summary: "A stray count keeps C2 from inlining a site's two receivers",
            cost: "Any count beside two receivers makes C2 emit a virtual call instead of inlining both, and the cache makes it permanent.",
            advice: "Keep the stray type, often a stub or a warm-up object, away from this site in training.",
        },
        Kind::Megamorphic => Description {
            summary: "A hot site has no receiver that C2 can bet on",
            cost: "It stays a virtual call, and nothing behind it is inlined.",
            advice: "If production meets fewer types, train with only those. Otherwise test for the commonest type, or give each caller a site of its own.",
        },
        Kind::InliningBudget => Description {
            summary: "A C2 compile probably ran out of nodes or inlined bytecodes",
            cost: "Past the limit C2 refuses even small hot callees, so objects escape and checks stay in loops.",
            advice: "Split the method, or keep a heavy callee out of it with -XX:CompileCommand=dontinline.",
        },
    }
}
