//! What is wrong with a log or a recording, and how to get a good one.

pub(crate) const HOW_TO_SAMPLE: &str =
    "Run production with -XX:StartFlightRecording:settings=profile,filename=production.jfr";

pub(crate) const DROPPED_LINES_REMEDY: &str =
    "Log again without -Xlog:async, or with a larger -XX:AsyncLogBufferSize";

pub(crate) fn dropped_lines(count: u64) -> String {
    format!(
        "The JVM says that it dropped {count} of this log's messages, so every count from it may be wrong. {DROPPED_LINES_REMEDY}."
    )
}

pub(crate) const PROFILES_OFF: &str = "Production ran with the profiles off, as under -XX:-AOTReplayTraining: it profiled \
    trained methods anew. Its log does not show what the training gives.";

pub(crate) const CUT_LOG: &str = "The log stops in the middle of a line, so it shows only the start of the run. That is too \
    little evidence for a grade or a gate. Give the whole log.";

/// The one `java` option that writes every log of a production run, without rotation.
pub(crate) const LOG_OPTION: &str = "-Xlog:class+load,jit+compilation=debug,jit+inlining=debug,nmethod+install,deoptimization=debug,training=debug:file=production.log:uptimenanos,tid,tags:filecount=0";

/// That option is too long for a line, so an answer points to it.
pub(crate) const WHERE_THE_OPTION_IS: &str = "--help has the JVM's option for that log.";
