//! What each kind of finding means, whichever method has it.

use crate::findings::kind::Kind;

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
            cost: "The cache says that those callers saw no code for it yet, so each gets a copy of this big method at every start.",
            advice: "To stop the copies, run production with the file that `aotscope directives CACHE` writes. \
                     That did not make warm-up measurably faster.",
        },
        Kind::ImmatureProfile => Description {
            summary: "An inlined method's profile has too few counts for C2 to inline its calls",
            cost: "C2 reads every call count in it as unknown and leaves those calls out of line, in production too.",
            advice: "Nothing is known to help. Running with a lower -XX:ProfileMaturityPercentage did not make warm-up measurably faster.",
        },
        Kind::PollutedBimorphic => Description {
            summary: "A call nearly always goes to two classes, and a few others keep C2 from inlining those",
            cost: "Any count beside two receivers makes C2 emit a virtual call instead of inlining both, and the cache makes it permanent.",
            advice: "If only a stub or a test harness makes the other calls, take it out of training, and C2 inlines both receivers. \
                     If production makes them too, the profile is right, and there is nothing to change.",
        },
        Kind::Megamorphic => Description {
            summary: "A hot call goes to so many classes that C2 inlines none of them",
            cost: "It stays a virtual call, and nothing behind it is inlined.",
            advice: "If some of the receivers occur only in training, take them out of it. If production has them all, nothing is known to help.",
        },
        Kind::InliningBudget => Description {
            summary: "A C2 compile probably ran out of nodes or inlined bytecodes",
            cost: "Past the limit C2 refuses even small hot callees, so objects escape and checks stay in loops.",
            advice: "Split the method, so that C2 compiles its hot parts one by one. First confirm the estimate, \
                     by running with -XX:+UnlockDiagnosticVMOptions -XX:CompileCommand=PrintInlining,METHOD",
        },
    }
}
