//! What the `java` program does with its arguments before it starts the JVM.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use super::site::Site;
use super::words;
use crate::error::{BadLaunch, Result};
use crate::model::Requirements;
use crate::read::system::Place;

/// Options whose value may be the next word, each with the spelling that takes it after `=`.
const WITH_VALUE: [(&str, &str); 16] = [
    ("-cp", "--class-path"),
    ("-classpath", "--class-path"),
    ("--class-path", "--class-path"),
    ("-p", "--module-path"),
    ("--module-path", "--module-path"),
    ("-m", "--module"),
    ("--module", "--module"),
    ("--upgrade-module-path", "--upgrade-module-path"),
    ("--add-modules", "--add-modules"),
    ("--enable-native-access", "--enable-native-access"),
    ("--limit-modules", "--limit-modules"),
    ("--add-exports", "--add-exports"),
    ("--add-opens", "--add-opens"),
    ("--add-reads", "--add-reads"),
    ("--patch-module", "--patch-module"),
    ("--source", "--source"),
];
const CLASS_PATH: &str = "-Djava.class.path=";

/// What the launcher hands to the JVM.
#[derive(Default)]
pub(super) struct Launcher {
    pub options: Vec<String>,
    pub jar: Option<String>,
    pub wildcards: Vec<String>,
    /// Words of `JDK_JAVA_OPTIONS` that the launcher refuses there.
    pub refused: Vec<String>,
    pub program_arguments: Vec<String>,
}

impl Launcher {
    /// `from_variable` has the words of `JDK_JAVA_OPTIONS`, and `separator` divides the entries of a path.
    pub fn run(
        from_variable: Vec<String>,
        typed: Vec<String>,
        site: &Site,
        separator: char,
        cache: Option<&Requirements>,
    ) -> Result<Self> {
        let mut launcher = Self::default();
        let mut arguments =
            Arguments::new(from_variable, site, cache.is_none_or(|it| it.checks.comment_ends_word));
        let mut early = VecDeque::new();
        while let Some(word) = arguments.next_option()? {
            match word.starts_with('-') && word != "-jar" && !word.starts_with("--module=") {
                true => early.push_back(word),
                false => launcher.refused.push(word),
            }
        }
        (arguments.from_file, arguments.typed) = (early, typed.into_iter());
        if let Some(path) = site.variable("CLASSPATH") {
            launcher.set_class_path(path, site, separator, cache);
        }
        let (mut wants_jar, mut is_source, mut is_module) = (false, false, false);
        while let Some(word) = arguments.next_option()? {
            if let Some(path) = word.strip_prefix("--class-path=") {
                launcher.set_class_path(path, site, separator, cache);
                continue;
            } else if let Some(main) = word.strip_prefix("--module=") {
                let module = main.split('/').next().unwrap_or(main);
                launcher.options.push(format!("-Djdk.module.main={module}"));
                is_module = true;
            } else if word == "-jar" || word.starts_with("--source=") {
                *if word == "-jar" { &mut wants_jar } else { &mut is_source } = true;
                continue;
            } else if word.starts_with('-') {
                launcher.options.push(word);
                continue;
            } else if wants_jar {
                launcher.wildcards.clear();
                launcher.options.push(format!("{CLASS_PATH}{word}"));
                launcher.jar = Some(word);
            } else {
                is_source |= word.ends_with(".java");
            }
            break;
        }
        launcher.program_arguments =
            arguments.from_file.into_iter().chain(arguments.typed).collect();
        if is_module || launcher.jar.is_some() {
            return Ok(launcher);
        } else if wants_jar {
            return Err(BadLaunch::NoJar.into());
        } else if is_source {
            launcher.options.push("--add-modules=ALL-DEFAULT".into());
        } else if !launcher.options.iter().any(|option| option.starts_with(CLASS_PATH)) {
            launcher.options.push(format!("{CLASS_PATH}."));
        }
        Ok(launcher)
    }

    fn set_class_path(
        &mut self,
        path: &str,
        site: &Site,
        separator: char,
        cache: Option<&Requirements>,
    ) {
        self.wildcards.clear();
        let mut entries = Vec::new();
        for entry in path.split(separator) {
            let mut jars = jars_of_wildcard(entry, site);
            if let (Place::Packed, Some(cache)) = (site.system().place(), cache) {
                order_as_in_training(&mut jars, cache);
            }
            if jars.len() > 1 {
                self.wildcards.push(entry.into());
            }
            entries.extend(if jars.is_empty() { vec![entry.to_owned()] } else { jars });
        }
        self.options.push(format!("{CLASS_PATH}{}", entries.join(&separator.to_string())));
    }
}

fn jars_of_wildcard(entry: &str, site: &Site) -> Vec<String> {
    let folder = entry.strip_suffix('*').filter(|it| it.is_empty() || it.ends_with(['/', '\\']));
    let Some(folder) = folder.filter(|_| !site.has(entry)) else { return Vec::new() };
    let names = site.names_in(format!("{folder}.")).into_iter();
    let jars = names.filter(|name| name.ends_with(".jar") || name.ends_with(".JAR"));
    jars.map(|name| format!("{folder}{name}")).collect()
}

/// A packed folder has no order yet, so the best case is judged, and the answer says so.
fn order_as_in_training(jars: &mut [String], cache: &Requirements) {
    let trained = cache.locations.class_path.iter().map(|it| Path::new(&it.path).file_name());
    let places: HashMap<_, _> = trained.zip(0..).collect();
    jars.sort_by_key(|jar| places.get(&Path::new(jar).file_name()).copied().unwrap_or(usize::MAX));
}

/// The words of a command. An `@file` is read when its turn comes, since one after the main class is the program's.
struct Arguments<'a> {
    typed: std::vec::IntoIter<String>,
    from_file: VecDeque<String>,
    reads_files: bool,
    site: &'a Site,
    comment_ends_word: bool,
}

impl<'a> Arguments<'a> {
    fn new(typed: Vec<String>, site: &'a Site, comment_ends_word: bool) -> Self {
        Self {
            typed: typed.into_iter(),
            from_file: VecDeque::new(),
            reads_files: true,
            site,
            comment_ends_word,
        }
    }

    /// An option and its value become one word.
    fn next_option(&mut self) -> Result<Option<String>> {
        let Some(word) = self.next_word()? else { return Ok(None) };
        self.reads_files &= word != "--disable-@files";
        let Some((_, long)) = WITH_VALUE.iter().find(|(spelling, _)| *spelling == word) else {
            return Ok(Some(word));
        };

        Ok(Some(format!("{long}={}", self.next_word()?.ok_or(BadLaunch::NoValue(word))?)))
    }

    fn next_word(&mut self) -> Result<Option<String>> {
        while self.from_file.is_empty() {
            let Some(word) = self.typed.next() else { break };
            match word.strip_prefix('@').filter(|path| self.reads_files && !path.is_empty()) {
                Some(literal) if literal.starts_with('@') => return Ok(Some(literal.into())),
                Some(path) => {
                    self.from_file = words::of_argument_file(
                        &self.site.options_in(path)?,
                        self.comment_ends_word,
                    )
                    .into();
                }
                // The first line of a script passes its options as one word.
                None if word.starts_with("--source ") => {
                    self.from_file = word.split_whitespace().map(String::from).collect()
                }
                None => return Ok(Some(word)),
            }
        }
        Ok(self.from_file.pop_front())
    }
}

/// Whether only the launcher takes this word, or joins it with the next.
pub(super) fn is_for_launcher(word: &str) -> bool {
    !word.starts_with('-')
        || word == "-jar"
        || WITH_VALUE.iter().any(|(spelling, _)| *spelling == word)
        || ["--class-path=", "--module=", "--source=", "-mx", "-ms", "-ss", "-splash:"]
            .iter()
            .any(|start| word.starts_with(start))
}
