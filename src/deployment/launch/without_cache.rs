//! Takes the options about caches out of a launch.
//!
//! They cannot be overridden instead: `-XX:AOTMode=off` also turns off the JDK's own archive, which a JVM without a cache uses.

use super::sources::VARIABLES;
use super::words;
use crate::cache::Requirements;
use crate::deployment::model::launch::Launch;
use crate::deployment::model::option::Setting;
use crate::system::Site;

const ABOUT_CACHES: [&str; 4] = ["AOTCache", "AOTMode", "AOTReplayTraining", "SharedArchiveFile"];

impl Launch {
    /// Its command as someone would type it, with `first` before its other options. It sets each variable that it needs.
    pub(crate) fn without_cache(&self, first: &[String], cache: &Requirements) -> Vec<String> {
        let site = Site::of_this_process();
        let site = self.start.workdir.iter().fold(site, Site::with_workdir);
        let other_options = |words: &[String]| {
            let words = words.iter().flat_map(|word| {
                let file = word.strip_prefix('@').and_then(|path| site.options_in(path).ok());
                let inside =
                    file.map(|text| words::of_argument_file(&text, cache.checks.comment_ends_word));
                inside
                    .filter(|all| all.iter().any(|it| is_about_caches(it)))
                    .unwrap_or_else(|| vec![word.clone()])
            });
            Vec::from_iter(words.filter(|word| !is_about_caches(word)))
        };
        let variables = self.start.variables.iter().filter_map(|(name, value)| {
            let options =
                words::of_variable(value.exposed()).ok().filter(|_| VARIABLES.contains(&&**name));
            let value = options.map_or_else(
                || value.exposed().into(),
                |options| {
                    Vec::from_iter(other_options(&options).iter().map(|it| quoted(it))).join(" ")
                },
            );
            // Only a name that a shell could set can differ from this process's.
            Some(format!("{name}={value}")).filter(|it| words::assignment(it).is_some())
        });
        let arguments =
            Vec::from_iter(self.start.arguments.iter().map(|it| it.exposed().to_owned()));
        let java = self.runtime.java.display().to_string();
        variables
            .chain([java])
            .chain(first.iter().cloned())
            .chain(other_options(&arguments))
            .collect()
    }

    /// One that is left, because a file of options or the runtime image has it.
    pub(crate) fn option_about_caches(&self) -> Option<&str> {
        self.options.typed.iter().map(|it| it.shown()).find(|it| is_about_caches(it))
    }
}

fn is_about_caches(word: &str) -> bool {
    matches!(Setting::of(word), Setting::Switch(name, _) | Setting::Flag(name, _) if ABOUT_CACHES.contains(&name))
}

/// In such a variable nothing escapes, and quotes may stand in the middle of a word.
fn quoted(word: &str) -> String {
    let quoted = word.chars().map(|c| match c {
        '"' => "'\"'".into(),
        _ if c == '\'' || c.is_ascii_whitespace() => format!("\"{c}\""),
        _ => c.to_string(),
    });
    quoted.collect()
}
