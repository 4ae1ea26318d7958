//! What the `java` program does with its arguments before it starts the JVM.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use super::words;
use crate::cache::Requirements;
use crate::deployment::error::BadLaunch;
use crate::deployment::model::word::Word;
use crate::error::Result;
use crate::system::{Place, Site};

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

/// What the launcher runs.
#[derive(Default)]
pub(super) enum Main {
    #[default]
    None,
    Jar(String),
    Class(Word),
    /// The class that the module itself names.
    OfModule,
    Source(Word),
}

/// What the launcher hands to the JVM.
#[derive(Default)]
pub(super) struct JavaCommand {
    pub options: Vec<Word>,
    pub main: Main,
    pub wildcards: Vec<String>,
    /// Words of `JDK_JAVA_OPTIONS` that the launcher refuses there.
    pub refused: Vec<Word>,
    pub program_arguments: Vec<String>,
    /// The words that were typed, each masked as its place demands.
    pub typed: Vec<Word>,
}

impl JavaCommand {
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
                false => launcher.refused.push(Word::option(word)),
            }
        }
        (arguments.from_file, arguments.typed) = (early, typed.clone().into_iter());
        if let Some(path) = site.variable("CLASSPATH") {
            launcher.set_class_path(path, site, separator, cache);
        }
        let (mut wants_jar, mut is_source, mut main_word) = (false, false, None);
        while let Some(word) = arguments.next_option()? {
            if let Some(path) = word.strip_prefix("--class-path=") {
                launcher.set_class_path(path, site, separator, cache);
                continue;
            } else if let Some(main) = word.strip_prefix("--module=") {
                let (module, class) = main.split_once('/').unzip();
                launcher
                    .options
                    .push(Word::option(format!("-Djdk.module.main={}", module.unwrap_or(main))));
                launcher.main = class.map_or(Main::OfModule, |it| Main::Class(Word::path(it)));
                return Ok(launcher.with_words(typed, arguments, None));
            } else if word == "-jar" || word.starts_with("--source=") {
                *if word == "-jar" { &mut wants_jar } else { &mut is_source } = true;
                continue;
            } else if word.starts_with('-') {
                launcher.options.push(Word::option(word));
                continue;
            }
            // A password with a space in it falls into two words, and the launcher takes the second for the main class.
            let follows_secret = launcher.options.last().is_some_and(|it| !it.secret().is_empty());
            let is_doubtful = follows_secret && !wants_jar && !is_named_like_a_program(&word);
            main_word = Some(if is_doubtful { Word::hidden(word) } else { Word::path(word) });
            break;
        }
        match main_word.clone() {
            None if wants_jar => return Err(BadLaunch::NoJar.into()),
            Some(jar) if wants_jar => {
                launcher.wildcards.clear();
                launcher.options.push(Word::option(format!("{CLASS_PATH}{jar}")));
                launcher.main = Main::Jar(jar.to_string());
            }
            Some(file) if is_source || file.exposed().ends_with(".java") => {
                launcher.options.push(Word::option("--add-modules=ALL-DEFAULT"));
                launcher.main = Main::Source(file);
            }
            class => {
                if !launcher.options.iter().any(|option| option.shown().starts_with(CLASS_PATH)) {
                    launcher.options.push(Word::option(format!("{CLASS_PATH}.")));
                }
                launcher.main = class.map_or(Main::None, Main::Class);
            }
        }
        Ok(launcher.with_words(typed, arguments, main_word))
    }

    /// `rest` has the arguments of the program, and `main` is the class or the jar before them.
    fn with_words(self, mut typed: Vec<String>, rest: Arguments<'_>, main: Option<Word>) -> Self {
        let of_program = typed.split_off(typed.len() - rest.typed.len());
        let mut words = Vec::<Word>::new();
        for word in typed {
            let is_value = words.last().is_some_and(|before| takes_next_word(before.exposed()));
            words.push(match &main {
                Some(main) if main.exposed() == word => main.clone(),
                _ if is_value => Word::path(word),
                _ => Word::option(word),
            });
        }
        words.extend(of_program.into_iter().map(Word::hidden));
        Self {
            typed: words,
            program_arguments: rest.from_file.into_iter().chain(rest.typed).collect(),
            ..self
        }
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
        for entry in Word::path(path).shown().split(separator) {
            let mut jars = jars_of_wildcard(entry, site);
            if let (Place::Packed, Some(cache)) = (site.system().place(), cache) {
                order_as_in_training(&mut jars, cache);
            }
            if jars.len() > 1 {
                self.wildcards.push(entry.into());
            }
            entries.extend(if jars.is_empty() { vec![entry.to_owned()] } else { jars });
        }
        self.options
            .push(Word::option(format!("{CLASS_PATH}{}", entries.join(&separator.to_string()))));
    }
}

fn is_named_like_a_program(word: &str) -> bool {
    let name = word.rsplit(['.', '/']).next().unwrap_or(word);
    let is_qualified = word.starts_with(char::is_lowercase) && name != word;
    let is_class = name.starts_with(char::is_uppercase)
        && (is_qualified || name.chars().all(char::is_alphabetic));
    is_class || matches!(name, "jar" | "java")
}

fn takes_next_word(option: &str) -> bool {
    WITH_VALUE.iter().any(|(spelling, _)| *spelling == option)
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
        || takes_next_word(word)
        || ["--class-path=", "--module=", "--source=", "-mx", "-ms", "-ss", "-splash:"]
            .iter()
            .any(|start| word.starts_with(start))
}
