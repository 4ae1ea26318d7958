//! What the JVM makes of its options.

use super::site::Site;
use super::words;
use crate::error::{BadLaunch, Result};
use crate::model::{JvmOptions, ModuleOption};

/// Flags whose value a comparison rests on.
const NUMBERS: [&str; 10] = [
    "MaxHeapSize",
    "InitialHeapSize",
    "MinHeapSize",
    "MaxRAM",
    "ObjectAlignmentInBytes",
    "TypeProfileLevel",
    "TypeProfileWidth",
    "SpecTrapLimitExtraEntries",
    "ActiveProcessorCount",
    "UseAVX",
];

/// `given` is in the order in which the JVM reads it.
pub(super) fn parse(given: Vec<String>, site: &Site, separator: char) -> Result<JvmOptions> {
    let mut options = JvmOptions::default();
    for option in with_option_files(given, site)? {
        apply(&mut options, option, separator);
    }
    let is_garbled = |name: &&str| options.value(name).is_some() && options.number(name).is_none();
    if let Some(name) = NUMBERS.into_iter().find(is_garbled) {
        let value = options.value(name).unwrap_or_default().into();
        return Err(BadLaunch::NoNumber { flag: name, value }.into());
    }

    if let Some(module) = options.properties.get("jdk.module.main") {
        options.modules.add(ModuleOption::Module, module);
    }
    if ["EnableJVMCI", "UseGraalJIT"].iter().any(|flag| options.switch(flag) == Some(true)) {
        options.implied_modules.push(("jdk.internal.vm.ci", "-XX:+EnableJVMCI".into()));
    }
    for (module, _) in &options.implied_modules {
        options.modules.add(ModuleOption::AddModules, module);
    }
    let class_path = options.properties.get("java.class.path").filter(|path| *path != ".");
    options.class_path = class_path.map(|path| entries(path, separator)).unwrap_or_default();
    Ok(options)
}

/// The flags of `-XX:Flags` come before all others, and the options of `-XX:VMOptionsFile` in its place.
fn with_option_files(given: Vec<String>, site: &Site) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for option in given {
        match option.strip_prefix("-XX:VMOptionsFile=") {
            Some(path) => {
                all.extend(words::of_variable(&site.options_in(path)?).map_err(|it| it.at(path))?)
            }
            None => all.push(option),
        }
    }
    let Some(path) = all.iter().rev().find_map(|option| option.strip_prefix("-XX:Flags=")) else {
        return Ok(all);
    };
    let flags = words::of_argument_file(&site.options_in(path)?);
    Ok(flags.iter().map(|flag| format!("-XX:{flag}")).chain(all).collect())
}

fn apply(options: &mut JvmOptions, option: String, separator: char) {
    options.implied_modules.extend(implied_module(&option).map(|module| (module, option.clone())));
    let (name, value) = option.split_once('=').unwrap_or((&option, ""));
    let mut lists = ModuleOption::ALL.into_iter().filter(|&it| it != ModuleOption::Module);
    if let Some(flag) = option.strip_prefix("-XX:+") {
        options.switches.insert(flag.into(), true);
    } else if let Some(flag) = option.strip_prefix("-XX:-") {
        options.switches.insert(flag.into(), false);
    } else if let Some(flag) = name.strip_prefix("-XX:") {
        options.values.insert(flag.into(), value.into());
    } else if let Some(size) = option.strip_prefix("-Xmx") {
        options.values.insert("MaxHeapSize".into(), size.into());
    } else if let Some(size) = option.strip_prefix("-Xms") {
        options.values.insert("InitialHeapSize".into(), size.into());
    } else if let Some(property) = name.strip_prefix("-D") {
        options.properties.insert(property.into(), value.into());
    } else if let Some(path) = option.strip_prefix("-Xbootclasspath/a:") {
        options.boot_class_path.extend(entries(path, separator));
    } else if name == "--module-path" {
        options.module_path = entries(value, separator);
    } else if let Some(list) = lists.find(|list| list.spelling() == name) {
        options.modules.add(list, value);
    } else {
        match option.as_str() {
            "-ea" | "-enableassertions" => options.assertions.user = true,
            "-da" | "-disableassertions" => options.assertions.user = false,
            "-esa" | "-enablesystemassertions" => options.assertions.system = true,
            "-dsa" | "-disablesystemassertions" => options.assertions.system = false,
            "-Xverify" | "-Xverify:all" | "-Xverify:remote" | "-Xverify:none" | "-noverify" => {
                let verifies_all = option == "-Xverify" || option == "-Xverify:all";
                options.switches.insert("BytecodeVerificationLocal".into(), verifies_all);
            }
            _ => options.others.push(option),
        }
    }
}

fn implied_module(option: &str) -> Option<&'static str> {
    let modules = [
        ("-javaagent:", "java.instrument"),
        ("-XX:StartFlightRecording", "jdk.jfr"),
        ("-XX:FlightRecorderOptions", "jdk.jfr"),
        ("-Dcom.sun.management", "jdk.management.agent"),
    ];
    modules.into_iter().find(|(start, _)| option.starts_with(start)).map(|(_, module)| module)
}

fn entries(path: &str, separator: char) -> Vec<String> {
    path.split(separator).filter(|entry| !entry.is_empty()).map(String::from).collect()
}
