//! Compares the JDK, the flags and the module options.

use super::ergonomics::Ergonomics;
use super::problem::{Cause, Effect, Problem};
use crate::cache::{Collector, Compiler, FlagValue, ModuleOption, Requirements};
use crate::deployment::{JvmOptions, Launch, Obstacle, Word};

/// A longer name ends in a hash when a cache stores it.
const WHOLE_NAME_BYTES: usize = 246;
const DISABLING: [&str; 3] = ["--patch-module", "--limit-modules", "--upgrade-module-path"];
const JDWP: [&str; 2] = ["-agentlib:jdwp", "-Xrunjdwp"];
const SYSTEM_LOADER: &str = "java.system.class.loader";

/// Each of them makes the JVM reject the cache.
pub(super) fn rejections<'a>(
    cache: &'a Requirements,
    launch: &'a Launch,
    jvm: &Ergonomics<'_>,
) -> Vec<Cause<'a>> {
    let mut causes = runtime(cache, launch);
    causes.extend(use_of_cache(launch));
    if let [one, other, ..] = jvm.named_collectors()[..] {
        causes.push(Cause::TwoCollectors(one, other));
    }
    causes.extend(flags(cache, &launch.options, jvm));
    if cache.has_linked_classes {
        causes.extend(linking(cache, &launch.options, jvm));
    }
    causes
}

pub(super) fn risks<'a>(cache: &Requirements, options: &'a JvmOptions) -> Vec<Problem<'a>> {
    let is_native_agent = |option: &&Word| {
        let option = option.shown();
        ["-agentlib:", "-agentpath:"].iter().any(|start| option.starts_with(start))
            && !option.starts_with(JDWP[0])
    };
    let agents = options.others.iter().filter(is_native_agent).map(Cause::NativeAgent);
    let has_own_loader =
        !cache.has_linked_classes && options.properties.contains_key(SYSTEM_LOADER);
    let causes = agents.chain(has_own_loader.then_some(Cause::OwnSystemLoader));
    causes.map(|cause| cause.with(Effect::Risk)).collect()
}

fn runtime<'a>(cache: &'a Requirements, launch: &'a Launch) -> Vec<Cause<'a>> {
    let (trained, now) = (cache.jvm.as_str(), launch.runtime.jvm.as_str());
    let stored = |name: &'a str| name.bytes().take(WHOLE_NAME_BYTES);
    let (trained_size, size) = (cache.locations.runtime_image_size, launch.runtime.image_size);
    if !stored(trained).eq(stored(now)) {
        vec![Cause::OtherBuild { trained, now }]
    } else if trained_size != size {
        vec![Cause::OtherImage { trained: trained_size, now: size }]
    } else {
        Vec::new()
    }
}

/// What keeps the JVM from even opening this file.
fn use_of_cache<'a>(launch: &'a Launch) -> Vec<Cause<'a>> {
    let (options, mut causes) = (&launch.options, Vec::new());
    if let Some(path) = options.cache() {
        let now = launch.files.state(path);
        if !launch.names_this_cache {
            causes.push(Cause::OtherCache { path, now });
        }
    } else {
        let misplaced = launch.cache_flag_for_program.as_ref();
        causes.push(misplaced.map_or(Cause::NotNamed(Vec::new()), Cause::FlagForProgram));
    }
    causes.extend(launch.obstacles.iter().map(|obstacle| match obstacle {
        Obstacle::Unreadable { path, user } if options.cache() == Some(path) => {
            Cause::Denied { path, user }
        }
        _ => Cause::Obstacle(obstacle),
    }));
    causes.extend(launch.misplaced.iter().map(Cause::Misplaced));
    for flag in ["AOTMode", "AOTCacheOutput", "AOTConfiguration"] {
        let value = options.value(flag).filter(|it| !["auto", "on", "required"].contains(it));
        causes.extend(value.map(|value| Cause::Mode { flag, value }));
    }
    let (sharing, archive) = (options.other("-Xshare:"), options.value("SharedArchiveFile"));
    match (archive, options.value("AOTCache")) {
        (None, _) => causes.extend(sharing.map(Cause::Conflict)),
        (Some(_), Some(_)) => causes.push(Cause::Conflict("-XX:SharedArchiveFile")),
        (Some(_), None) => {
            causes.extend(sharing.filter(|&it| it == "-Xshare:off").map(Cause::Disabled));
        }
    }
    causes.extend(DISABLING.iter().filter_map(|it| options.other(it)).map(Cause::Disabled));
    causes.extend(launch.jar.as_deref().filter(|jar| !launch.files.has(jar)).map(Cause::NoJar));
    causes
}

fn flags<'a>(
    cache: &'a Requirements,
    options: &JvmOptions,
    jvm: &Ergonomics<'_>,
) -> Vec<Cause<'a>> {
    let mut causes = Vec::new();
    let replays = options.switch("AOTReplayTraining") != Some(false)
        && options.value("SharedArchiveFile").is_none();
    let compared =
        cache.checks.flags.iter().chain(cache.checks.profile_flags.iter().filter(|_| replays));
    let has_preview = options.other("--enable-preview").is_some();
    let both_have_preview = has_preview && cache.preview == Some(true);
    for (name, &default) in
        compared.chain(cache.checks.preview_flags.iter().filter(|_| both_have_preview))
    {
        let Some(&trained) = cache.flags.get(name) else { continue };
        if name == "UseCompressedOops" {
            let wide = jvm.wide_oops();
            causes.extend(
                (trained != FlagValue::Switch(wide.is_none())).then_some(Cause::Oops(wide)),
            );
        } else {
            let now = jvm.flag(name, default);
            causes.extend((trained != now).then_some(Cause::Flag { name, trained, now }));
        }
    }
    if options.switch("BytecodeVerificationLocal") == Some(true) && !cache.verifies_all {
        causes.push(Cause::Verification);
    }
    causes.extend(
        cache.preview.filter(|&it| it != has_preview).map(|trained| Cause::Preview { trained }),
    );
    let compiler = if jvm.uses_graal() { Compiler::Graal } else { Compiler::C2 };
    let trained = cache.compiler.filter(|&trained| replays && trained != compiler);
    causes.extend(trained.map(|trained| Cause::Compiler { trained }));
    causes
}

/// Linked classes are bound to the module graph and the Java objects of training.
fn linking<'a>(
    cache: &'a Requirements,
    options: &'a JvmOptions,
    jvm: &Ergonomics<'_>,
) -> Vec<Cause<'a>> {
    let mut causes = Vec::new();
    for option in ModuleOption::ALL {
        let (trained, now) = (cache.modules.values(option), options.modules.values(option));
        if trained != now {
            let implied = options.implied_modules.iter().map(|(module, by)| (*module, by));
            let is_news =
                |(module, _): &(&str, _)| now.contains(module) && !trained.contains(module);
            let implied = implied.filter(is_news).collect();
            causes.push(Cause::Modules { option, trained, now, implied });
        }
    }
    let against = cache.checks.options_against_linking.iter().map(String::as_str).chain(JDWP);
    causes.extend(against.filter_map(|start| options.other(start)).map(Cause::AgainstLinking));
    // With compressed oops in training, those are the first reason.
    let had_wide_oops = !cache.has_compressed_oops();
    if jvm.collector() == Collector::Z && !cache.checks.zgc_loads_objects && had_wide_oops {
        causes.push(Cause::AgainstLinking("-XX:+UseZGC"));
    }
    if options
        .properties
        .get("java.security.manager")
        .is_some_and(|value| value.exposed() != "disallow")
    {
        causes.push(Cause::PropertyAgainstLinking("java.security.manager"));
    }
    if options.properties.contains_key(SYSTEM_LOADER) {
        causes.push(Cause::PropertyAgainstLinking(SYSTEM_LOADER));
    }
    causes
}
