//! Gathers the options of a launch from all their sources, in the order in which the JVM reads them.

use super::followed::Followed;
use super::java::JavaCommand;
use super::options::{self, Direct};
use super::{runtime, words};
use crate::cache::Requirements;
use crate::deployment::model::launch::{JvmOptions, Misplaced};
use crate::deployment::model::trials::Trials;
use crate::deployment::model::word::Word;
use crate::error::Result;
use crate::system::Site;
use crate::training::jvm;

/// In the order in which their options are read.
pub(super) const VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

pub(super) struct Gathered {
    pub options: JvmOptions,
    pub launcher: JavaCommand,
    pub misplaced: Vec<Misplaced>,
    pub has_second_options_file: bool,
}

/// The JDK whose rules apply.
pub(super) struct Jdk<'a> {
    pub name: &'a str,
    pub linked_options: Option<&'a Word>,
    pub trials: &'a Trials,
}

pub(super) fn gather(
    arguments: &[String],
    site: &Site,
    jdk: &Jdk<'_>,
    cache: Option<&Requirements>,
) -> Result<Gathered> {
    let separator = if jvm::is_windows(jdk.name) { ';' } else { ':' };
    let mut direct =
        Direct { trials: jdk.trials, misplaced: Vec::new(), has_second_options_file: false };
    let [tool, early, last] = VARIABLES.map(|name| site.variable(name).unwrap_or_default());
    let early = words::of_variable(early).map_err(|error| error.at(VARIABLES[1]))?;
    let launcher = JavaCommand::run(early, arguments.to_vec(), site, separator, cache)?;
    let options = [
        direct.words(jdk.linked_options.map_or("", Word::exposed), "lib/modules")?,
        direct.words(tool, VARIABLES[0])?,
        launcher.options.clone(),
        direct.words(last, VARIABLES[2])?,
    ];
    let options = options::parse(options, site, separator, &mut direct)?;
    let mut misplaced = direct.misplaced;
    if options.switch("IgnoreUnrecognizedVMOptions") == Some(true) {
        // The JVM then passes over an option that it does not know, and over any other word.
        misplaced.clear();
    }
    let refused = launcher.refused.first().cloned();
    misplaced.extend(refused.map(|word| Misplaced { word, source: VARIABLES[1].into() }));
    Ok(Gathered {
        options,
        launcher,
        misplaced,
        has_second_options_file: direct.has_second_options_file,
    })
}

/// As far as that can be told before any cache is open.
pub(super) fn gather_without_cache(followed: &Followed) -> Result<Gathered> {
    let linked =
        followed.java.as_ref().and_then(|java| runtime::linked_options(java, &followed.site));
    let jdk = Jdk { name: "", linked_options: linked.as_ref(), trials: &Trials::default() };
    gather(&followed.arguments, &followed.site, &jdk, None)
}

/// The path that a launch gives the JVM as its cache.
pub(crate) fn named_cache(followed: &Followed) -> Result<Option<String>> {
    Ok(gather_without_cache(followed)?.options.cache().map(String::from))
}
