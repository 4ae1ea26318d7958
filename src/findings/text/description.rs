//! What each kind of finding means, whichever method has it.

use crate::findings::kind::Kind;

/// A macro, so that `concat!` can take it.
macro_rules! options_to_time {
    () => {
        "Try each of these options, after -XX:+UnlockDiagnosticVMOptions. -XX:MinInlineFrequencyRatio=0 cured a small loop, and no real program. \
         -XX:-AOTReplayTraining keeps the cached classes, and drops all profiles and all code of JEP 544. `aotscope measure` shows what they gain."
    };
}

pub(crate) struct Description {
    pub summary: &'static str,
    pub cost: &'static str,
    pub advice: &'static str,
}

pub(crate) fn describe(kind: Kind) -> Description {
    match kind {
        Kind::ErasedReceivers => Description {
            summary: "The JVM erased the counts of a hot call, so C2 may take it for rare",
            cost: "This is a risk. If C2 compiles the call before production has counted it anew, it does not inline the callee, \
                   and the code stays slower than without a cache.",
            advice: concat!(
                "In your own code, use a named class in place of the lambda. More training does not help. ",
                options_to_time!()
            ),
        },
        Kind::MissingProfile => Description {
            summary: "C2 inlined a method that has no stored profile, and left out the calls in it",
            cost: "The stored profiles let C2 compile before production has profiled that method. The JVM stores none for \
                   the code that makes and calls lambdas, or that joins strings.",
            advice: options_to_time!(),
        },
        Kind::RareCall => Description {
            summary: "C2 left out a call that was rare in training",
            cost: "That is right if the call is rare in production too.",
            advice: "If production makes the call often, add that work to training.",
        },
        Kind::OrderDependentInlining => Description {
            summary: "A big callee is inlined by the callers that met it before it was compiled",
            cost: "The cache says that those callers saw no code for it yet, so each gets a copy of this big method at every start.",
            advice: "To stop the copies, run production with the file that `aotscope directives CACHE` writes. \
                     That did not make warm-up measurably faster.",
        },
        Kind::ImmatureProfile => Description {
            summary: "An inlined method's profile has too few counts for C2 to inline its calls",
            cost: "C2 reads every call count in it as unknown and leaves those calls out of line, in production too.",
            advice: options_to_time!(),
        },
        Kind::PollutedBimorphic => Description {
            summary: "A call nearly always goes to two classes, and a few others keep C2 from inlining those",
            cost: "Any count beside two receivers makes C2 emit a virtual call instead of inlining both, and the cache makes it permanent.",
            advice: "If only a stub or a test harness makes the other calls, take it out of training, and C2 inlines both receivers. \
                     What that gains was not measured. \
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
            advice: "Split the method, so that C2 compiles its hot parts one by one. What that gains was not measured. \
                     First confirm the estimate with a log of production.",
        },
    }
}
