//! A whole command line that uses the cache, and the changes to it that make the JVM refuse the cache.

use crate::cache::{Collector, Location, ModuleOption, Requirements, flag};
use crate::output::shell_word;
use crate::training::{MainClass, jvm};

/// Stands where the cache does not show which class training started.
pub(super) const UNKNOWN_MAIN: &str = "MAIN_CLASS";

/// `file` is the name that the cache was opened by.
pub(super) fn command(
    cache: &Requirements,
    file: Option<&str>,
    main: Option<&MainClass>,
) -> String {
    let file = file.map(|it| it.trim_end_matches(".gz")).filter(|it| it.ends_with(".aot"));
    let mut words = vec!["java".into(), format!("-XX:AOTCache={}", file.unwrap_or("app.aot"))];
    words.extend(flags(cache));
    words.extend(program(cache, main));
    Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")
}

/// Those that must match and are not the default, and those that the stored code was made for.
fn flags(cache: &Requirements) -> Vec<String> {
    let defaults = [&cache.checks.flags, &cache.checks.profile_flags, &cache.checks.preview_flags];
    let changed = cache
        .flags_to_match()
        .filter(|&(name, value)| !defaults.iter().any(|it| it.get(name) == Some(value)));
    let mut words = Vec::new();
    for (name, &value) in changed {
        words.extend(flag(name, value).split(' ').map(String::from));
    }
    words.extend((cache.preview == Some(true)).then(|| "--enable-preview".into()));
    if let Some(settings) = cache.code.as_ref().and_then(|code| code.settings.as_ref()) {
        if let Some(collector) = settings.collector {
            let is_experimental = collector == Collector::Epsilon;
            words.extend(is_experimental.then(|| "-XX:+UnlockExperimentalVMOptions".into()));
            words.push(format!("-XX:+{}", collector.flag()));
        }
        let assertions = settings.assertions.unwrap_or_default();
        words.extend(assertions.user.then(|| "-ea".into()));
        words.extend(assertions.system.then(|| "-esa".into()));
    }
    for option in ModuleOption::ALL.into_iter().filter(|&it| it != ModuleOption::Module) {
        words.extend(module_option(option, &cache.modules.values(option)));
    }
    words
}

/// The cache keeps `m/p=a,b` as `m/p=a` and `b`, so a value without its module cannot stand alone.
fn module_option(option: ModuleOption, values: &[&str]) -> Vec<String> {
    let spelled = |value: &str| format!("{}={value}", option.spelling());
    let (whole, targets): (Vec<&str>, Vec<&str>) = values.iter().partition(|it| it.contains('='));
    match whole.split_last() {
        Some((last, others)) => {
            let last = [&[*last], &targets[..]].concat().join(",");
            others.iter().copied().chain([&*last]).map(spelled).collect()
        }
        None => Vec::from_iter((!targets.is_empty()).then(|| spelled(&targets.join(",")))),
    }
}

fn program(cache: &Requirements, main: Option<&MainClass>) -> Vec<String> {
    let separator = if jvm::is_windows(&cache.jvm) { ";" } else { ":" };
    let typed = |entries: &[Location]| {
        let paths = entries.iter().filter(|it| !it.is_from_manifest).map(|it| it.path.as_str());
        Some(Vec::from_iter(paths).join(separator)).filter(|path| !path.is_empty())
    };
    let paths = &cache.locations;
    let mut words =
        Vec::from_iter(typed(&paths.boot_class_path).map(|it| format!("-Xbootclasspath/a:{it}")));
    words.extend(typed(&paths.module_path).into_iter().flat_map(|it| ["-p".into(), it]));

    let module = cache.modules.values(ModuleOption::Module).pop();
    if let ([jar, others @ ..], None) = (&paths.class_path[..], module)
        && jar.is_runnable
        && others.iter().all(|it| it.is_from_manifest)
    {
        words.extend(["-jar".into(), jar.path.clone()]);
        return words;
    }
    words.extend(typed(&paths.class_path).into_iter().flat_map(|it| ["-cp".into(), it]));
    let class = main.map_or(UNKNOWN_MAIN, |main| main.class.as_str());
    match module {
        Some(module) => words.extend(["-m".into(), format!("{module}/{class}")]),
        None => words.push(class.into()),
    }
    words
}

/// A live test makes each of these changes.
pub(super) fn what_breaks_it(cache: &Requirements) -> Vec<&'static str> {
    let has_jars = cache.locations.all().next().is_some();
    let is_checked = has_jars && !cache.locations.is_class_path_unused;
    let changes = [
        (true, "Another build of the JDK, even a later update of the same release."),
        (is_checked, "A jar that was built again, or copied in a way that changes its time."),
        (
            is_checked,
            "Another jar at the start of the class path. More jars at its end do no harm.",
        ),
        (
            has_jars && !is_checked,
            "A jar that was built again. This JVM does not notice, and runs the old classes from the cache.",
        ),
        (
            cache.has_compressed_oops(),
            "ZGC or -XX:-UseCompressedOops. A heap of 32 GB or more turns that flag off too.",
        ),
        (true, "Another value for one of the flags below."),
        (
            cache.has_linked_classes,
            "A module option such as --add-modules that training did not have. A Java agent adds one, and so does JFR.",
        ),
        (cache.has_linked_classes, "A debugger: -agentlib:jdwp."),
    ];
    changes.into_iter().filter_map(|(applies, change)| applies.then_some(change)).collect()
}
