//! Reads a launcher's shell script, to tell whether it is a version whose behaviour is known.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use serde::Deserialize;

use crate::error::Result;
use crate::files::typed;
use crate::system::Site;

/// Gradle writes the whole class path into its script.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// The contents of `formats/launchers.toml`, which explains each key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Known {
    pub gradle: BTreeMap<String, String>,
    pub paketo: KnownPaketo,
    pub red_hat: BTreeMap<String, Outline>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownPaketo {
    pub platform_api: (u32, u32),
    pub buildpack_api: (u32, u32),
    pub buildpacks: BTreeMap<String, u32>,
    pub harmless_helpers: Vec<String>,
    pub variables: String,
}

/// What a script must say, and all that it may name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Outline {
    has: Vec<String>,
    names: String,
}

pub(super) static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../formats/launchers.toml"))
        .expect("a test reads this file")
});

/// Whatever could steer a launch: a variable that is read or set, an option of the JVM, and a command that changes the shell.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        \$\{?[A-Z_][A-Z0-9_]* | \b[A-Z_][A-Z0-9_]*\+?=
      | -XX:[+-]?\w+ | -X\w+ | -D[\w.]+ | \B-(?:java)?agent\w* | \B--[a-z][\w-]+ | \B-[de]s?a\b
      | \b(?:unset|eval|alias|trap)\b | [\w-]+\.sh\b | \bcd\ [[:graph:]]+";
    Regex::new(pattern).expect("the pattern is valid")
});

impl Outline {
    pub fn fits(&self, script: &str) -> bool {
        let code = Vec::from_iter(lines_of_code(script)).join("\n");
        let is_known = |name: &str| self.names.split_whitespace().any(|it| it == name);
        let mut names =
            NAME.find_iter(&code).map(|it| code[it.range()].replace(['$', '{', '}', '"'], ""));
        self.has.iter().all(|part| code.contains(part))
            && names.all(|it| is_known(&it.replace(' ', ":")))
    }
}

pub(super) fn read(path: &str, site: &Site) -> Result<String> {
    let bytes = site.open(path).and_then(|file| typed::read_limited(file, MAX_SCRIPT_BYTES));
    Ok(String::from_utf8_lossy(&bytes.map_err(|error| error.at(path))?).into_owned())
}

/// Without comments and indentation. A carriage return stays, because it breaks a script.
pub(super) fn lines_of_code(script: &str) -> impl Iterator<Item = &str> {
    let lines = script.split('\n').map(|line| line.trim_matches([' ', '\t']));
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_names_anything_new_is_another_version() {
        let outline =
            Outline { has: vec!["exec java".into()], names: "OPTS -Xmx1g cd:HOME HOME".into() };
        let script = "# -XX:+UseZGC\ncd ${HOME}\nexec java -Xmx1g $OPTS\n";
        assert!(outline.fits(script));
        assert!(!outline.fits("echo $OPTS"));
        for line in [
            "OPTS=",
            "x=$MORE",
            "x=-XX:+UseZGC",
            "x='-ea'",
            "x=--add-modules",
            "unset x",
            "cd /",
            ". more.sh",
        ] {
            assert!(!outline.fits(&format!("{line}\n{script}")), "{line}");
        }
    }
}
