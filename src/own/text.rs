//! The team's own code in words.

use std::collections::BTreeSet;
use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::code::{Basis, OwnCode};
use super::reach::{Counts, Reach};
use crate::error::{Error, Result};
use crate::output::Column::{Left, Right};
use crate::output::{Page, counted, listed_up_to, or_dash, row};
use crate::training::{Group, Pattern, Training, file_name, package_of};

const NAMES_SHOWN: usize = 3;
pub(crate) const HOW_TO_NAME_OWN_CODE: &str = "Name it, as in --own 'com.example.*'";
pub(crate) const NOT_KNOWN: &str = "The cache does not show which code is the team's own.";
pub(crate) const WITHOUT_JARS: &str =
    "Its jars were not found, so the classes that training never loaded are not known.";

/// A sentence that says what was taken.
impl fmt::Display for OwnCode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patterns = self.classes.patterns();
        let patterns = listed_up_to(NAMES_SHOWN, patterns.len(), patterns);
        let taken = match self.basis {
            Basis::Named => return write!(f, "Own code is {patterns}."),
            Basis::StartClass(class) => format!("the package of Spring Boot's start class {class}"),
            Basis::MainJar(main) => {
                format!("{}, which has the main class {}", file_name(&main.source), main.class)
            }
            Basis::PartOfMainJar(main) => format!(
                "the part of {} around the main class {}",
                file_name(&main.source),
                main.class
            ),
            Basis::QuarkusJar(jar) => format!("Quarkus's application jar {}", file_name(jar)),
            Basis::FirstJar(jar) => format!("{}, the first jar", file_name(jar)),
        };
        write!(f, "Own code is taken to be {patterns}, from {taken}.")
    }
}

impl OwnCode<'_> {
    pub(crate) fn is_guessed(&self) -> bool {
        !matches!(self.basis, Basis::Named)
    }

    /// Says what was taken for own code. A short answer says only a guess, and not where it comes from.
    pub(crate) fn note(&self, page: &mut Page) {
        let patterns = self.classes.patterns();
        let patterns = listed_up_to(NAMES_SHOWN, patterns.len(), patterns);
        match (self.is_guessed(), page.is_short()) {
            (true, true) => {
                page.note(format_args!("Own code is taken to be {patterns} (see --own)."))
            }
            (true, false) => {
                page.note(format_args!("{self} If that is wrong, name it with --own."))
            }
            (false, true) => {}
            (false, false) => page.note(self),
        }
    }
}

impl Serialize for OwnCode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (basis, class, jar) = match self.basis {
            Basis::Named => ("named", None, None),
            Basis::StartClass(class) => ("start-class", Some(class), None),
            Basis::MainJar(it) => ("main-jar", Some(&it.class), Some(&*it.source)),
            Basis::PartOfMainJar(it) => ("part-of-main-jar", Some(&it.class), Some(&*it.source)),
            Basis::QuarkusJar(jar) => ("quarkus-jar", None, Some(jar)),
            Basis::FirstJar(jar) => ("first-jar", None, Some(jar)),
        };
        let patterns = self.classes.patterns().iter().map(|it| it.as_typed());
        let mut json = serializer.serialize_map(None)?;
        json.serialize_entry("patterns", &Vec::from_iter(patterns))?;
        json.serialize_entry("basis", basis)?;
        json.serialize_entry("main_class", &class)?;
        json.serialize_entry("source", &jar)?;
        json.end()
    }
}

impl<'t> Reach<'t> {
    /// What the grade does not speak of, by the broadest thing that training left out.
    pub(crate) fn beside_the_grade(&self) -> Option<String> {
        let packages = Vec::from_iter(self.untouched_packages().map(Group::of_package));
        let unrecorded =
            BTreeSet::from_iter(self.untrained_classes.iter().map(|it| package_of(it)));
        let unrecorded = unrecorded.into_iter().filter(|it| self.packages[it].trained_methods == 0);
        let unrecorded = Vec::from_iter(unrecorded.map(Group::of_package));
        Some(if self.total.classes == Some(0) {
            "The cache holds no class of own code.".into()
        } else if !packages.is_empty() {
            format!("Of own code, the cache has nothing of {}.", named(&packages, "package"))
        } else if !self.untouched_classes.is_empty() {
            format!("Of own code, the cache lacks {}.", named(&self.untouched_classes, "class"))
        } else if !unrecorded.is_empty() {
            format!("Of own code, no method has a record in {}.", named(&unrecorded, "package"))
        } else if !self.untrained_classes.is_empty() {
            let classes = named(&self.untrained_classes, "class");
            format!("Of own code, no method has a record in {classes}.")
        } else {
            return None;
        })
    }

    /// Each class that training never reached, with the words for how that shows.
    #[cfg(feature = "html")]
    pub(crate) fn unreached(&self) -> impl Iterator<Item = (&'t str, &'static str)> {
        let untouched = self.untouched_classes.iter().map(|&class| (class, "not in the cache"));
        untouched.chain(self.untrained_classes.iter().map(|&class| (class, "without any record")))
    }

    /// How much of it is in the cache, and has a record.
    pub(crate) fn totals(&self) -> String {
        let Counts { classes, classes_in_jars, methods, trained_methods } = self.total;
        let cached = match (classes, classes_in_jars) {
            (Some(cached), Some(all)) => {
                format!("{cached} of {} in the cache, and ", counted(all, "class"))
            }
            (Some(cached), None) => format!("{} in the cache, and ", counted(cached, "class")),
            (None, _) => String::new(),
        };
        let trained = match methods {
            Some(all @ 1..) => {
                let whose = if classes == Some(1) { "its" } else { "their" };
                format!("{trained_methods} of {whose} {}", counted(all, "method"))
            }
            _ => counted(trained_methods, "method"),
        };
        format!("Own code: {cached}{trained} with a training record")
    }

    pub(crate) fn text(&self, page: &mut Page) {
        page.heading(self.totals());
        page.indented(|page| {
            self.own.note(page);
            if self.lacks_jars {
                page.note(WITHOUT_JARS);
            }
            if self.packages.len() > 1 {
                self.package_table(page);
            }
            let has_some_cached = |class: &&str| self.packages[package_of(class)].classes > Some(0);
            let lacked: Vec<_> =
                self.untouched_classes.iter().copied().filter(has_some_cached).collect();
            for (title, classes) in [
                ("Not in the cache, though their package is:", &lacked),
                ("In the cache, and run too little to get any record:", &self.untrained_classes),
            ] {
                if !classes.is_empty() {
                    page.line(title);
                    page.indented(|page| page.list(classes, |page, class| page.line(class)));
                }
            }
        });
    }

    /// The packages that training reached least come first.
    pub(crate) fn least_reached_first(&self) -> Vec<(&str, Counts)> {
        let mut packages = Vec::from_iter(self.packages.iter().map(|(&name, &it)| (name, it)));
        packages.sort_by_key(|(_, it)| (it.classes > Some(0), it.trained_methods));
        packages
    }

    fn package_table(&self, page: &mut Page) {
        let columns =
            [Right("classes"), Right("cached"), Right("their methods"), Right("trained"), Left("")];
        page.table(columns, &self.least_reached_first(), |(package, it)| {
            let mark = if it.classes == Some(0) { " (untouched)" } else { "" };
            row![
                or_dash(it.classes_in_jars),
                or_dash(it.classes),
                or_dash(it.methods),
                it.trained_methods,
                format!("{}{mark}", Group::of_package(package))
            ]
        });
    }
}

/// `2 packages: a and b`
fn named(names: &[impl fmt::Display], noun: &str) -> String {
    format!("{}: {}", counted(names.len(), noun), listed_up_to(NAMES_SHOWN, names.len(), names))
}

impl Serialize for Reach<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Package<'a> {
            package: &'a str,
            #[serde(flatten)]
            counts: Counts,
        }
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            own: &'a OwnCode<'a>,
            #[serde(flatten)]
            total: Counts,
            packages: Vec<Package<'a>>,
            untouched_packages: Option<Vec<&'a str>>,
            untouched_classes: Option<&'a [&'a str]>,
            classes_without_record: &'a [&'a str],
            untrained_classes: &'a [&'a str],
        }
        let packages = self.packages.iter().map(|(&package, &counts)| Package { package, counts });
        let with_jars = self.total.classes_in_jars;
        let json = Json {
            own: &self.own,
            total: self.total,
            packages: packages.collect(),
            untouched_packages: with_jars.map(|_| self.untouched_packages().collect()),
            untouched_classes: with_jars.map(|_| &*self.untouched_classes),
            classes_without_record: &self.classes_without_record,
            untrained_classes: &self.untrained_classes,
        };
        json.serialize(serializer)
    }
}

/// A warning for each `--own` that matches no class. That is no error, since training may really have loaded none.
pub(crate) fn idle_own_code(training: &Training) -> Vec<String> {
    let patterns = training.named_own.patterns();
    let Some(sources) = training.sources.as_ref().filter(|_| !patterns.is_empty()) else {
        return Vec::new();
    };
    let in_jars = training.jars.list.iter().flat_map(|jar| &jar.classes).map(|it| it.as_str());
    let classes =
        Vec::from_iter(sources.list.iter().flat_map(|it| it.known_classes()).chain(in_jars));
    let idle = patterns.iter().filter(|it| !classes.iter().any(|class| it.matches_class(class)));
    let warning = |pattern| {
        format!(
            "own code {pattern} matches no class of the application. A package is written as in 'com.example.*'"
        )
    };
    idle.map(warning).collect()
}

/// A pattern that names the team's own code.
pub(crate) fn own_pattern(typed: &str) -> Result<Pattern> {
    let pattern = Some(typed.parse()?).filter(Pattern::can_be_class);
    pattern.ok_or_else(|| {
        Error::invalid("own code is named by its classes or packages, not by methods")
    })
}
