//! The script `run-java.sh` of Red Hat's OpenJDK images, which Quarkus's Dockerfile starts.

use super::scripts::{self, KNOWN};
use crate::deployment::error::BadLaunch;
use crate::deployment::launch::followed::Followed;
use crate::deployment::model::launchers::{Controls, Origin};
use crate::error::Result;
use crate::system::Site;

/// fabric8's script has the same name and other variables. It lies in another folder.
pub(super) const SCRIPT: &str = "container/java/run/run-java.sh";
const COMPACT_HEADERS: &str = "-XX:+UseCompactObjectHeaders";
const DIAGNOSTICS: &str = "-Xlog:gc::utctime -XX:NativeMemoryTracking=summary";
/// Each variable, the flag that it sets, and its default.
const TUNING: [(&str, &str, &str); 4] = [
    ("GC_MIN_HEAP_FREE_RATIO", "MinHeapFreeRatio", "10"),
    ("GC_MAX_HEAP_FREE_RATIO", "MaxHeapFreeRatio", "20"),
    ("GC_TIME_RATIO", "GCTimeRatio", "4"),
    ("GC_ADAPTIVE_SIZE_POLICY_WEIGHT", "AdaptiveSizePolicyWeight", "90"),
];

/// Options as the script writes them, divided by blanks.
type Options = Vec<(String, Origin)>;

pub(super) fn command(
    followed: &mut Followed,
    path: &str,
    mut arguments: Vec<String>,
) -> Result<Vec<String>> {
    let script = checked_script(followed, path)?.unwrap_or_default();
    followed.require_programs(&["/bin/bash", "awk"]);
    let app_folder = followed.read_filled("JAVA_APP_DIR").unwrap_or("/deployments".into());
    let own_folder = followed.site.variable("JBOSS_CONTAINER_JAVA_RUN_MODULE");
    for folder in
        [own_folder.unwrap_or("/opt/jboss/container/java/run").to_owned(), app_folder.clone()]
    {
        // The script runs such a file first, and it can set anything.
        let settings = format!("{folder}/run-env.sh");
        if followed.site.is_file(&settings) {
            followed.launchers.note_unknown(settings);
        }
    }
    let (class_path, program) = program(followed, &app_folder)?;
    followed.site = followed.site.clone().with_workdir(followed.site.workdir.join(app_folder));

    let only_options = followed.read("JAVA_OPTS");
    let appended = followed.read("JAVA_OPTS_APPEND").unwrap_or_default();
    let variable = if only_options.is_some() { "JAVA_OPTS" } else { "JAVA_OPTS_APPEND" };
    followed.launchers.controls = Some(Controls {
        options: variable.into(),
        ignored_options: (only_options.is_some() && !appended.is_empty())
            .then_some("JAVA_OPTS_APPEND"),
        class_path: (!program.starts_with("-jar ")).then_some("JAVA_CLASSPATH"),
        ..Controls::default()
    });
    let mut options =
        if only_options.is_some() { Vec::new() } else { generated_options(followed)? };
    options.push((only_options.unwrap_or(appended), Origin::Written(variable.into())));
    for (text, origin) in &options {
        followed.launchers.note_options(text.split_ascii_whitespace(), origin.clone());
    }
    if script.contains("${JAVA_ARGS}") {
        arguments.extend(followed.read("JAVA_ARGS"));
    }
    // Only the class path is in quotes, so the shell splits all else and expands its wildcards.
    let options = Vec::from_iter(options.into_iter().map(|it| it.0)).join(" ");
    let start = ["-c", "exec java $1 -cp \"$2\" $3 $4", "bash"].map(String::from);
    followed.pass_shell(
        "bash",
        &[&start[..], &[options, class_path, program, arguments.join(" ")]].concat(),
    )
}

/// The text of one of the scripts, if the image has it. A version that is not known is noted.
fn checked_script(followed: &mut Followed, path: &str) -> Result<Option<String>> {
    if !followed.site.is_file(path) {
        return Ok(None);
    }
    let text = scripts::read(path, &followed.site)?;
    let outline = KNOWN.red_hat.get(path.rsplit('/').next().unwrap_or(path));
    if !outline.is_some_and(|it| it.fits(&text)) {
        followed.launchers.note_unknown(path);
    }
    Ok(Some(Vec::from_iter(scripts::lines_of_code(&text)).join("\n")))
}

/// A script in the folder that one of the image's `JBOSS_CONTAINER_…_MODULE` variables names.
fn script_of(followed: &mut Followed, module: &str, name: &str) -> Result<Option<String>> {
    let folder =
        followed.site.variable(&format!("JBOSS_CONTAINER_{module}_MODULE")).unwrap_or_default();
    checked_script(followed, &format!("{folder}/{name}"))
}

/// What the script puts before `JAVA_OPTS_APPEND`. The properties for a proxy are left out, since no cache depends on them.
fn generated_options(followed: &mut Followed) -> Result<Options> {
    let mut options = Options::new();
    if script_of(followed, "JAVA_JVM", "debug-options")?.is_some()
        && followed.read_filled("JAVA_DEBUG").is_some()
    {
        let port = followed.read_filled("JAVA_DEBUG_PORT").unwrap_or("5005".into());
        let agent = format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address={port}");
        options.push((agent, Origin::WhileSet("JAVA_DEBUG")));
    }
    script_of(followed, "JAVA_PROXY", "proxy-options")?;
    let Some(defaults) = script_of(followed, "JAVA_JVM", "java-default-options")? else {
        return Ok(options);
    };
    let mut for_this_jdk = String::new();
    for module in ["OPENJDK_JDK", "OPENJDK_JRE"].into_iter().filter(|it| defaults.contains(it)) {
        for_this_jdk.extend(script_of(followed, module, "jvm-options")?);
    }
    let written = |variable: &str| Origin::Written(variable.into());

    let percent = followed.read_filled("JAVA_MAX_MEM_RATIO").unwrap_or("80".into());
    match percent.parse::<f64>() {
        _ if percent == "0" => {}
        Ok(number) => options
            .push((format!("-XX:MaxRAMPercentage={number:.0}.0"), written("JAVA_MAX_MEM_RATIO"))),
        Err(_) => followed.launchers.note_unknown("JAVA_MAX_MEM_RATIO"),
    }
    let switch = "JAVA_COMPACT_OBJECT_HEADERS";
    if for_this_jdk.contains(COMPACT_HEADERS)
        && followed.read(switch).is_none_or(|it| it != "false")
    {
        options.push((COMPACT_HEADERS.into(), Origin::UnlessFalse(switch)));
    }
    options.push(match followed.read_filled("GC_CONTAINER_OPTIONS") {
        Some(collector) => (collector, written("GC_CONTAINER_OPTIONS")),
        None => ("-XX:+UseParallelGC".into(), Origin::DefaultOf("GC_CONTAINER_OPTIONS")),
    });
    for (variable, flag, default) in TUNING {
        let value = followed.read_filled(variable).unwrap_or(default.into());
        options.push((format!("-XX:{flag}={value}"), written(variable)));
    }
    let largest = followed.read_filled("GC_MAX_METASPACE_SIZE");
    let number = |text: &Option<String>| text.as_ref()?.parse::<i64>().ok();
    let initial = followed.read_filled("GC_METASPACE_SIZE");
    let is_too_large =
        number(&initial).zip(number(&largest)).is_some_and(|(one, other)| one > other);
    let initial = if is_too_large { largest.clone() } else { initial };
    options.extend(
        largest.map(|it| (format!("-XX:MaxMetaspaceSize={it}m"), written("GC_MAX_METASPACE_SIZE"))),
    );
    options.extend(
        initial.map(|it| (format!("-XX:MetaspaceSize={it}m"), written("GC_METASPACE_SIZE"))),
    );
    if for_this_jdk.contains(DIAGNOSTICS) && followed.read_filled("JAVA_DIAGNOSTICS").is_some() {
        options.push((DIAGNOSTICS.into(), Origin::WhileSet("JAVA_DIAGNOSTICS")));
    }
    options.push(("-XX:+ExitOnOutOfMemoryError".into(), written("java-default-options")));
    Ok(options)
}

/// The class path, and the words that name the main class or the jar.
fn program(followed: &mut Followed, app_folder: &str) -> Result<(String, String)> {
    let library_folder = followed.read_filled("JAVA_LIB_DIR").unwrap_or(app_folder.into());
    let [main_class, named_jar, named_path] =
        ["JAVA_MAIN_CLASS", "JAVA_APP_JAR", "JAVA_CLASSPATH"].map(|it| followed.read_filled(it));
    let site = &followed.site;
    let jar = named_jar.or_else(|| only_jar(app_folder, site).filter(|_| main_class.is_none()));
    let jar = jar.and_then(|jar| match jar.starts_with('/') {
        true => site.is_file(&jar).then_some(jar),
        false => [app_folder, &library_folder]
            .iter()
            .map(|it| format!("{it}/{jar}"))
            .find(|it| site.is_file(it)),
    });
    let mut entries = vec![".".to_owned()];
    entries.extend((library_folder != app_folder).then(|| library_folder.clone()));
    let program = match (main_class, jar) {
        (Some(class), jar) if site.is_folder(app_folder) => {
            entries.extend(jar.clone());
            let listed = listed_class_path(&library_folder, jar.as_deref(), site)?;
            entries.push(listed.unwrap_or(format!("{app_folder}/*")));
            class
        }
        (None, Some(jar)) if site.is_folder(app_folder) => format!("-jar {jar}"),
        // A part that is not known may well have named the application.
        _ if !followed.launchers.unknown_parts.is_empty() => return Err(BadLaunch::NotAJdk.into()),
        _ => return Err(BadLaunch::NoApplication(app_folder.into()).into()),
    };
    Ok((named_path.unwrap_or(entries.join(":")), program))
}

fn only_jar(folder: &str, site: &Site) -> Option<String> {
    let of_quarkus = "quarkus-app/quarkus-run.jar";
    if site.is_file(format!("{folder}/{of_quarkus}")) {
        return Some(of_quarkus.into());
    }
    let mut jars = site.names_in(folder);
    jars.retain(|it| it.ends_with(".jar") && !it.starts_with('.') && !it.starts_with("original-"));
    jars.pop().filter(|_| jars.is_empty())
}

/// The file `classpath` has a whole class path in one line, or the name of a jar in each line.
fn listed_class_path(folder: &str, app_jar: Option<&str>, site: &Site) -> Result<Option<String>> {
    let path = format!("{folder}/classpath");
    if !site.is_file(&path) {
        return Ok(None);
    }
    let text = scripts::read(&path, site)?;
    let lines = Vec::from_iter(text.split_inclusive('\n').filter_map(|it| it.strip_suffix('\n')));
    let jars = lines.iter().map(|name| format!("{folder}/{}", name.trim_matches([' ', '\t'])));
    Ok(Some(match lines.len() {
        0 | 1 => text.trim_end_matches('\n').into(),
        _ => Vec::from_iter(jars.filter(|it| Some(&**it) != app_jar)).join(":"),
    }))
}
