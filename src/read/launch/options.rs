//! What the JVM makes of its options.

use super::launcher::is_for_launcher;
use super::site::Site;
use super::words;
use crate::error::{BadLaunch, Limit, Result};
use crate::model::{JvmOptions, Misplaced, ModuleOption, Setting, Trials};

const MAX_OPTIONS: usize = 10_000;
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

/// Options that go to the JVM without the launcher. Those that it does not take are set aside.
pub(super) struct Direct<'a> {
    pub trials: &'a Trials,
    pub misplaced: Vec<Misplaced>,
}

impl Direct<'_> {
    pub fn words(&mut self, text: &str, source: &str) -> Result<Vec<String>> {
        let words = words::of_variable(text).map_err(|error| error.at(source))?;
        let is_refused = |word: &String| {
            is_for_launcher(word) || self.trials.options.launcher_only.contains(word)
        };
        let (refused, taken): (Vec<_>, Vec<_>) = words.into_iter().partition(is_refused);
        self.misplaced.extend(
            refused.into_iter().take(1).map(|word| Misplaced { word, source: source.into() }),
        );
        Ok(taken)
    }
}

/// `given` is in the order in which the JVM reads it.
pub(super) fn parse(
    given: Vec<String>,
    site: &Site,
    separator: char,
    direct: &mut Direct<'_>,
) -> Result<JvmOptions> {
    let typed = with_option_files(given, site, direct)?;
    let mut options = JvmOptions::default();
    typed.iter().for_each(|option| apply(&mut options, option.clone(), separator));
    options.typed = typed;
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
fn with_option_files(
    given: Vec<String>,
    site: &Site,
    direct: &mut Direct<'_>,
) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for option in given {
        match option.strip_prefix("-XX:VMOptionsFile=") {
            Some(path) => all.extend(direct.words(&site.options_in(path)?, path)?),
            None => all.push(option),
        }
        require_few(&all)?;
    }
    let Some(path) = all.iter().rev().find_map(|option| option.strip_prefix("-XX:Flags=")) else {
        return Ok(all);
    };
    let flags = words::of_argument_file(&site.options_in(path)?, true);
    require_few(&flags)?;
    Ok(flags.iter().map(|flag| format!("-XX:{flag}")).chain(all).collect())
}

fn require_few(options: &[String]) -> Result<()> {
    if options.len() > MAX_OPTIONS { Err(Limit::Options(MAX_OPTIONS).into()) } else { Ok(()) }
}

fn apply(options: &mut JvmOptions, option: String, separator: char) {
    options.implied_modules.extend(implied_module(&option).map(|module| (module, option.clone())));
    let (name, value) = option.split_once('=').unwrap_or((&option, ""));
    let mut lists = ModuleOption::ALL.into_iter().filter(|&it| it != ModuleOption::Module);
    let setting = Setting::of(&option);
    if let Setting::Switch(flag, is_on) = setting {
        options.switches.insert(flag.into(), is_on);
    } else if let Setting::Flag(flag, value) = setting {
        options.values.insert(flag.into(), value.unwrap_or("").into());
    } else if let Setting::Property(property, value) = setting {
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
    // With an empty value, the JVM takes the option for a plain flag and adds no module.
    let adds = |start: &str| option.strip_prefix(start).is_some_and(|rest| rest != "=");
    modules.into_iter().find(|(start, _)| adds(start)).map(|(_, module)| module)
}

fn entries(path: &str, separator: char) -> Vec<String> {
    path.split(separator).filter(|entry| !entry.is_empty()).map(String::from).collect()
}
