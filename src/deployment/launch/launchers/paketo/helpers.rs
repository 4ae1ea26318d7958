//! The helpers in a layer's `exec.d`. They are native programs, so each is known by its name and its buildpack.

use std::collections::BTreeMap;

use super::layers::Layer;
use super::memory;
use super::metadata::{Buildpack, version_of};
use super::options::{OPTIONS, append};
use crate::deployment::launch::followed::Followed;
use crate::deployment::launch::launchers::scripts::KNOWN;
use crate::deployment::model::launchers::Origin;
use crate::error::Result;
use crate::files::typed;
use crate::system::Site;

const MAX_HELPER_BYTES: u64 = 64 << 20;
/// A Go program lists the libraries that it was built from. This one has the helpers of every vendor's JVM.
const JVM_LIBRARY: &str = "github.com/paketo-buildpacks/libjvm\tv1.";
const CACHE_SWITCH: &str = "BPL_JVM_AOTCACHE_ENABLED";

pub(super) fn run_all(followed: &mut Followed, layers: &[Layer<'_>], process: &str) -> Result<()> {
    let mut is_known = BTreeMap::new();
    for layer in layers {
        for path in layer.files("exec.d", process, &followed.site) {
            let buildpack = layer.buildpack;
            if !*is_known
                .entry(&buildpack.id)
                .or_insert_with(|| has_known_helpers(buildpack, &path, &followed.site))
            {
                followed.launchers.note_unknown(&buildpack.id);
            }
            run(followed, &path)?;
        }
    }
    // Only a helper reads such a variable, so a new one means that a helper can do more than is known here.
    let is_listed = |name: &String| KNOWN.paketo.variables.split_whitespace().any(|it| it == name);
    for name in
        followed.site.variables().into_keys().filter(|it| it.starts_with("BPL_") && !is_listed(it))
    {
        followed.launchers.note_unknown(name);
    }
    Ok(())
}

fn has_known_helpers(buildpack: &Buildpack, helper: &str, site: &Site) -> bool {
    match KNOWN.paketo.buildpacks.get(&buildpack.id) {
        Some(&newest) => version_of(&buildpack.version).is_none_or(|(major, _)| major <= newest),
        None => {
            buildpack.id.starts_with("paketo-buildpacks/") && mentions(helper, JVM_LIBRARY, site)
        }
    }
}

fn mentions(program: &str, text: &str, site: &Site) -> bool {
    let bytes = site.open(program).and_then(|file| typed::read_limited(file, MAX_HELPER_BYTES));
    bytes.is_ok_and(|it| memchr::memmem::find(&it, text.as_bytes()).is_some())
}

fn run(followed: &mut Followed, path: &str) -> Result<()> {
    let options = followed.site.variable(OPTIONS).unwrap_or_default().to_owned();
    match path.rsplit('/').next().unwrap_or(path) {
        "debug-9" => {
            if is_on(followed, "BPL_DEBUG_ENABLED") && !options.contains("-agentlib:jdwp=") {
                let port = followed.read("BPL_DEBUG_PORT").unwrap_or("8000".into());
                let suspend = if is_on(followed, "BPL_DEBUG_SUSPEND") { 'y' } else { 'n' };
                let agent = format!(
                    "-agentlib:jdwp=transport=dt_socket,server=y,address=*:{port},suspend={suspend}"
                );
                append(followed, &agent, Origin::UnlessFalse("BPL_DEBUG_ENABLED"));
            }
        }
        "java-opts" => {
            if let Some(text) = followed.read("JAVA_OPTS") {
                append(followed, &text, Origin::Written("JAVA_OPTS".into()));
            }
        }
        "jfr" => {
            if is_on(followed, "BPL_JFR_ENABLED") {
                let folder =
                    followed.site.variable("TMPDIR").filter(|it| !it.is_empty()).unwrap_or("/tmp");
                let by_default = format!("dumponexit=true,filename={folder}/recording.jfr");
                let settings = followed.read_filled("BPL_JFR_ARGS").unwrap_or(by_default);
                append(
                    followed,
                    &format!("-XX:StartFlightRecording={settings}"),
                    Origin::UnlessFalse("BPL_JFR_ENABLED"),
                );
            }
        }
        "jmx" => {
            if is_on(followed, "BPL_JMX_ENABLED") {
                let port = followed.read("BPL_JMX_PORT").unwrap_or("5000".into());
                let remote = [
                    "authenticate=false",
                    "ssl=false",
                    &format!("port={port}"),
                    &format!("rmi.port={port}"),
                ]
                .map(|setting| format!("-Dcom.sun.management.jmxremote.{setting}"));
                let text = format!("-Djava.rmi.server.hostname=127.0.0.1 {}", remote.join(" "));
                append(followed, &text, Origin::UnlessFalse("BPL_JMX_ENABLED"));
            }
        }
        "jvm-heap" => {
            if let Some(folder) = followed.read_filled("BPL_HEAP_DUMP_PATH") {
                // The real name has the time of the start in it.
                let file = format!("{folder}/java.hprof");
                for (flag, value) in
                    [("-XX:+HeapDumpOnOutOfMemoryError", ""), ("-XX:HeapDumpPath=", &file)]
                {
                    if !options.contains(flag) {
                        append(
                            followed,
                            &[flag, value].concat(),
                            Origin::WhileSet("BPL_HEAP_DUMP_PATH"),
                        );
                    }
                }
            }
        }
        "memory-calculator" => memory::calculate(followed)?,
        "nmt" => {
            if followed.read("BPL_JAVA_NMT_ENABLED").is_none_or(|it| is_true(&it)) {
                let level = followed.read("BPL_JAVA_NMT_LEVEL").unwrap_or("summary".into());
                let text = format!(
                    "-XX:+UnlockDiagnosticVMOptions -XX:NativeMemoryTracking={level} -XX:+PrintNMTStatistics"
                );
                append(followed, &text, Origin::UnlessFalse("BPL_JAVA_NMT_ENABLED"));
            }
        }
        "security-providers-classpath-9" => {
            if let Some(jars) = followed.read("SECURITY_PROVIDERS_CLASSPATH") {
                let entries = followed.site.variable("CLASSPATH").into_iter().chain([&*jars]);
                followed.set("CLASSPATH", &Vec::from_iter(entries).join(":"));
            }
        }
        "performance" => name_the_cache(followed, path),
        "spring-cloud-bindings" => {
            let is_disabled = is_on(followed, "BPL_SPRING_CLOUD_BINDINGS_DISABLED")
                || followed
                    .read("BPL_SPRING_CLOUD_BINDINGS_ENABLED")
                    .is_some_and(|it| !is_true(&it));
            match is_disabled {
                // One version of this helper then drops every other option, and another does nothing.
                true => followed.launchers.note_unknown(path),
                false => {
                    let origin = Origin::UnlessFalse("BPL_SPRING_CLOUD_BINDINGS_ENABLED");
                    append(
                        followed,
                        "-Dorg.springframework.cloud.bindings.boot.enable=true",
                        origin,
                    );
                }
            }
        }
        name if KNOWN.paketo.harmless_helpers.iter().any(|it| it == name) => {}
        _ => followed.launchers.note_unknown(path),
    }
    Ok(())
}

/// The helper of the Spring Boot buildpack, which also made the training run.
fn name_the_cache(followed: &mut Followed, helper: &str) {
    if is_on(followed, "BPL_SPRING_AOT_ENABLED") {
        append(
            followed,
            "-Dspring.aot.enabled=true",
            Origin::UnlessFalse("BPL_SPRING_AOT_ENABLED"),
        );
    }
    let own_option = [("application.jsa", "SharedArchiveFile"), ("application.aot", "AOTCache")]
        .into_iter()
        .find(|(file, _)| followed.site.has(file))
        .map(|(file, flag)| format!("-XX:{flag}={file}"));
    if let Some(controls) = followed.launchers.controls.as_mut().filter(|_| own_option.is_some()) {
        controls.cache_switch = Some(CACHE_SWITCH);
        controls.training_options = Some("TRAINING_RUN_JAVA_TOOL_OPTIONS");
    }
    let switch = [CACHE_SWITCH, "BPL_JVM_CDS_ENABLED"].into_iter().find(|it| is_on(followed, it));
    if let Some(path) = followed.read_filled("BPL_JVM_AOTCACHE") {
        // Only the versions that have this text read that variable.
        if !mentions(helper, "-XX:AOTCache=%s", &followed.site) {
            followed.launchers.note_unknown("BPL_JVM_AOTCACHE");
        }
        append(followed, &format!("-XX:AOTCache={path}"), Origin::WhileSet("BPL_JVM_AOTCACHE"));
    } else if let Some((switch, option)) = switch.zip(own_option) {
        append(followed, &option, Origin::UnlessFalse(switch));
    }
}

fn is_on(followed: &mut Followed, variable: &str) -> bool {
    followed.read(variable).is_some_and(|it| is_true(it.trim()))
}

/// As Go reads a switch. Any other value, such as `yes`, means off.
fn is_true(value: &str) -> bool {
    matches!(value, "1" | "t" | "T" | "true" | "True" | "TRUE")
}
