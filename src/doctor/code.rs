//! What becomes of the stored machine code.

use super::ergonomics::Ergonomics;
use super::problem::{Assumption, Cause, Effect, Problem};
use super::profiles::interpreter_only;
use crate::cache::{CodeNeeds, CodeSettings, Cpu, Requirements};
use crate::deployment::JvmOptions;

/// Each with the least `-XX:UseAVX` that keeps it.
const AVX_FEATURES: [(&str, u64); 3] = [("avx", 1), ("avx2", 2), ("avx512f", 3)];

pub(super) fn compare<'a>(
    cache: &'a Requirements,
    jvm: &Ergonomics<'a>,
    assumptions: &mut Vec<Assumption<'a>>,
) -> Vec<Problem<'a>> {
    let Some(code) = &cache.code else { return Vec::new() };
    // A JDK that records no CPU features stores only adapters.
    if code.cpu == Cpu::NotRecorded && jvm.options.switch("AOTAdapterCaching") == Some(false) {
        return Vec::new();
    }
    let mut causes = Vec::from_iter(lost_feature(code, jvm));
    causes.extend(switched_off(code, jvm.options));
    match &code.settings {
        Some(settings) => causes.extend(other_settings(cache, settings, jvm, assumptions)),
        None => assumptions.push(Assumption::CodeSettingsUnknown),
    }
    match code.cpu {
        _ if !causes.is_empty() => {
            causes.into_iter().map(|it| it.with(Effect::CodeDropped)).collect()
        }
        Cpu::NotRecorded => vec![Cause::TiedToCpu.with(Effect::Risk)],
        Cpu::Features(_) => {
            assumptions.push(Assumption::CpuHasFeatures);
            Vec::new()
        }
    }
}

/// By the source of JEP 544, each of these leaves the compiled methods unused.
fn switched_off<'a>(code: &CodeNeeds, options: &'a JvmOptions) -> Option<Cause<'a>> {
    let is_off = |flag: &&str| options.switch(flag) == Some(false);
    let flag = ["AOTCodeCaching", "AOTReplayTraining"].into_iter().find(is_off);
    let option = flag.and_then(|it| options.flags.get(it)).or(interpreter_only(options));
    option.filter(|_| code.methods != Some(0)).map(Cause::CodeSwitchedOff)
}

fn lost_feature<'a>(code: &'a CodeNeeds, jvm: &Ergonomics<'_>) -> Option<Cause<'a>> {
    let Cpu::Features(Some(features)) = &code.cpu else { return None };
    let avx_level = jvm.options.number("UseAVX")?;
    let is_lost =
        |&(name, least): &(&str, u64)| avx_level < least && features.iter().any(|it| it == name);
    AVX_FEATURES
        .into_iter()
        .find(is_lost)
        .map(|(feature, _)| Cause::CodeFeature { feature, avx_level })
}

fn other_settings<'a>(
    cache: &Requirements,
    settings: &CodeSettings,
    jvm: &Ergonomics<'_>,
    assumptions: &mut Vec<Assumption<'a>>,
) -> Vec<Cause<'a>> {
    let mut causes = Vec::new();
    let now = jvm.collector();
    let trained = settings.collector.filter(|&trained| trained != now);
    causes.extend(trained.map(|trained| Cause::CodeCollector { trained, now }));
    if jvm.collector_depends_on_machine() {
        assumptions.push(Assumption::LargeEnoughForG1);
    }

    let now = jvm.options.assertions;
    let trained = settings.assertions.filter(|&trained| trained != now);
    causes.extend(trained.map(|trained| Cause::CodeAssertions { trained, now }));

    let suits_any_heap = cache.code.as_ref().is_some_and(|code| code.suits_any_heap);
    if !suits_any_heap && cache.has_compressed_oops() && jvm.wide_oops().is_none() {
        match jvm.oop_encoding().filter(|_| settings.oop_shift.is_some()) {
            Some((has_base, shift))
                if settings.has_oop_base == Some(!has_base)
                    || settings.oop_shift != Some(shift) =>
            {
                causes.push(Cause::CodeHeap)
            }
            Some(_) => {}
            None => assumptions.push(Assumption::HeapAsInTraining),
        }
    }
    causes
}
