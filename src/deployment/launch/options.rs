//! What the JVM makes of its options.

use super::java::is_for_launcher;
use super::words;
use crate::cache::ModuleOption;
use crate::deployment::error::Limit;
use crate::deployment::model::launch::{JvmOptions, Misplaced};
use crate::deployment::model::option::Setting;
use crate::deployment::model::trials::Trials;
use crate::deployment::model::word::Word;
use crate::error::Result;
use crate::system::Site;

const MAX_OPTIONS: usize = 10_000;
const OPTIONS_FILE: &str = "-XX:VMOptionsFile=";

/// Options that go to the JVM without the launcher. Those that it does not take are set aside.
pub(super) struct Direct<'a> {
    pub trials: &'a Trials,
    pub misplaced: Vec<Misplaced>,
    /// The JVM takes one `-XX:VMOptionsFile` from each source, and none from such a file.
    pub has_second_options_file: bool,
}

impl Direct<'_> {
    pub fn words(&mut self, text: &str, source: &str) -> Result<Vec<Word>> {
        let words = words::of_variable(text).map_err(|error| error.at(source))?;
        let is_refused = |word: &String| {
            is_for_launcher(word) || self.trials.options.launcher_only.contains(word)
        };
        let (refused, taken): (Vec<_>, Vec<_>) = words.into_iter().partition(is_refused);
        self.misplaced.extend(
            refused
                .into_iter()
                .take(1)
                .map(|word| Misplaced { word: Word::option(word), source: source.into() }),
        );
        Ok(taken.into_iter().map(Word::option).collect())
    }
}

/// `sources` are in the order in which the JVM reads them.
pub(super) fn parse(
    sources: [Vec<Word>; 4],
    site: &Site,
    separator: char,
    direct: &mut Direct<'_>,
) -> Result<JvmOptions> {
    direct.has_second_options_file = sources.iter().any(|it| count_option_files(it) > 1);
    let typed = with_option_files(sources.concat(), site, direct)?;
    let mut options = JvmOptions::default();
    typed.iter().for_each(|option| apply(&mut options, option, separator));
    options.typed = typed;

    if let Some(module) = options.properties.get("jdk.module.main") {
        options.modules.add(ModuleOption::Module, module.shown());
    }
    if ["EnableJVMCI", "UseGraalJIT"].iter().any(|flag| options.switch(flag) == Some(true)) {
        options.implied_modules.push(("jdk.internal.vm.ci", Word::option("-XX:+EnableJVMCI")));
    }
    for (module, _) in &options.implied_modules {
        options.modules.add(ModuleOption::AddModules, module);
    }
    let class_path = options.properties.get("java.class.path").map(Word::shown);
    options.searches_workdir =
        class_path.is_some_and(|it| it == "." || it.split(separator).any(str::is_empty));
    options.class_path =
        class_path.filter(|it| *it != ".").map(|it| entries(it, separator)).unwrap_or_default();
    Ok(options)
}

fn count_option_files(options: &[Word]) -> usize {
    options.iter().filter(|it| it.shown().starts_with(OPTIONS_FILE)).count()
}

/// The flags of `-XX:Flags` come before all others, and the options of `-XX:VMOptionsFile` in its place.
fn with_option_files(given: Vec<Word>, site: &Site, direct: &mut Direct<'_>) -> Result<Vec<Word>> {
    let mut all = Vec::new();
    for option in given {
        match option.shown().strip_prefix(OPTIONS_FILE) {
            Some(path) => {
                let inside = direct.words(&site.options_in(path)?, path)?;
                direct.has_second_options_file |= count_option_files(&inside) > 0;
                all.extend(inside);
            }
            None => all.push(option),
        }
        require_few(&all)?;
    }
    let Some(path) = all.iter().rev().find_map(|it| it.shown().strip_prefix("-XX:Flags=")) else {
        return Ok(all);
    };
    let flags = words::of_flags_file(&site.options_in(path)?);
    require_few(&flags)?;
    Ok(flags.iter().map(|flag| Word::option(format!("-XX:{flag}"))).chain(all).collect())
}

fn require_few<T>(options: &[T]) -> Result<()> {
    if options.len() > MAX_OPTIONS { Err(Limit::Options(MAX_OPTIONS).into()) } else { Ok(()) }
}

fn apply(options: &mut JvmOptions, word: &Word, separator: char) {
    let option = word.shown();
    options.implied_modules.extend(implied_module(option).map(|module| (module, word.clone())));
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    let mut lists = ModuleOption::ALL.into_iter().filter(|&it| it != ModuleOption::Module);
    let setting = Setting::of(option);
    if let Setting::Switch(flag, is_on) = setting {
        options.switches.insert(flag.into(), is_on);
        options.flags.insert(flag.into(), word.clone());
    } else if let Setting::Flag(flag, _) = setting {
        options.flags.insert(flag.into(), word.clone());
    } else if let Setting::Property(property, value) = setting {
        let exposed = word.exposed().split_once('=').map_or("", |it| it.1);
        let is_judged = matches!(property, "java.class.path" | "jdk.module.main");
        let value = if is_judged { Word::path(value) } else { Word::hidden(exposed) };
        options.properties.insert(property.into(), value);
    } else if let Some(path) = option.strip_prefix("-Xbootclasspath/a:") {
        options.boot_class_path.extend(entries(path, separator));
    } else if name == "--module-path" {
        options.module_path = entries(value, separator);
    } else if let Some(list) = lists.find(|list| list.spelling() == name) {
        options.modules.add(list, value);
    } else {
        match option {
            "-ea" | "-enableassertions" => options.assertions.user = true,
            "-da" | "-disableassertions" => options.assertions.user = false,
            "-esa" | "-enablesystemassertions" => options.assertions.system = true,
            "-dsa" | "-disablesystemassertions" => options.assertions.system = false,
            "-Xverify" | "-Xverify:all" | "-Xverify:remote" | "-Xverify:none" | "-noverify" => {
                let verifies_all = option == "-Xverify" || option == "-Xverify:all";
                options.switches.insert("BytecodeVerificationLocal".into(), verifies_all);
            }
            _ => options.others.push(word.clone()),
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
