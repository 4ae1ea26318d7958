//! A word of a launch. It prints masked, because a launch often carries passwords and answers end up in CI logs.

use std::fmt;

use serde::{Serialize, Serializer};

use super::option::parse_number;
use crate::files::MASK;

/// The judgement needs the values of the options that start so: paths, modules and modes.
const SHOWN_WHOLE: &str = "-Djava.class.path= -Djdk.module.main= -XX:AOTCache= -XX:AOTCacheOutput= -XX:AOTConfiguration= \
    -XX:AOTMode= -XX:CompilationMode= -XX:Flags= -XX:SharedArchiveFile= -XX:VMOptionsFile= -Xbootclasspath/a: -Xcheck: -Xlog: \
    -Xloggc: -Xshare: -XshowSettings: -Xverify: -verbose: --add-exports= --add-modules= --add-opens= --add-reads= --class-path= \
    --enable-final-field-mutation= --enable-native-access= --finalization= --illegal-access= --illegal-final-field-mutation= \
    --illegal-native-access= --limit-modules= --module= --module-path= --patch-module= --source= \
    --sun-misc-unsafe-memory-access= --upgrade-module-path=";
/// The agent's own options follow a `=`.
const AGENTS: [&str; 3] = ["-javaagent:", "-agentlib:", "-agentpath:"];
const SIZES: [&str; 7] = ["-Xmx", "-Xms", "-Xmn", "-Xss", "-mx", "-ms", "-ss"];

/// `Display`, `Debug` and `Serialize` all give the masked form.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    text: String,
    shown: String,
}

impl Word {
    /// An option of the JVM, or any word that stands where one should.
    pub fn option(text: impl Into<String>) -> Self {
        let text = text.into();
        let length = shown_length(&text);
        Self::showing(text, length)
    }

    /// A path, a list of paths or of modules, or the name of a program or a class.
    pub fn path(text: impl Into<String>) -> Self {
        let text = text.into();
        let length = length_before_glued_options(&text);
        Self::showing(text, length)
    }

    /// An argument of the application, or the value of a variable.
    pub fn hidden(text: impl Into<String>) -> Self {
        Self::showing(text.into(), 0)
    }

    fn showing(text: String, length: usize) -> Self {
        let shown =
            if length == text.len() { text.clone() } else { [&text[..length], MASK].concat() };
        Self { text, shown }
    }

    /// Whatever is taken out of a word for a message must come from here.
    pub fn shown(&self) -> &str {
        &self.shown
    }

    /// Only for judging the word, and for starting the launch.
    pub fn exposed(&self) -> &str {
        &self.text
    }

    /// What the mask stands for.
    pub fn secret(&self) -> &str {
        if self.shown == self.text { "" } else { &self.text[self.shown.len() - MASK.len()..] }
    }
}

fn shown_length(option: &str) -> usize {
    let start_among =
        |starts: &[&str]| starts.iter().find(|it| option.starts_with(**it)).map(|it| it.len());
    if option.starts_with('@') || SHOWN_WHOLE.split(' ').any(|start| option.starts_with(start)) {
        return length_before_glued_options(option);
    }
    let name_length = if start_among(&AGENTS).is_some() {
        option.find('=').map_or(option.len(), |at| at + 1).min(length_before_glued_options(option))
    } else if let Some(length) = start_among(&SIZES) {
        length
    } else if option.starts_with('-') {
        let name = start_among(&["-XX:"]).unwrap_or(0);
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "+-._@?".contains(c);
        let end = option[name..].char_indices().find(|&(_, c)| !is_in_name(c));
        end.map_or(option.len(), |(at, c)| name + at + usize::from(c.is_ascii()))
    } else {
        // Often the second half of a password with a space in it. A comment or a variable shows its first sign.
        usize::from(option.starts_with(['#', '$']))
    };
    let takes_number = option.starts_with("-XX:") || start_among(&SIZES).is_some();
    if takes_number && is_amount(&option[name_length..]) { option.len() } else { name_length }
}

/// A number or a switch, even if it is written as the JVM does not take it, such as `75%` or `2gb`.
fn is_amount(value: &str) -> bool {
    let number = value.trim_end_matches(['%', 'b', 'B']).trim_start_matches('-');
    let is_number = |text: &str| text.trim_end_matches(['g', 'G', 'm', 'M']).parse::<f64>().is_ok();
    parse_number(number).is_some() || is_number(number) || matches!(value, "true" | "false")
}

/// A misplaced quote makes one word of `app.jar --token abc`. The JVM takes it all for a path, which leads nowhere.
fn length_before_glued_options(path: &str) -> usize {
    let last_value = path.rfind(['=', ' ']).unwrap_or(0);
    let starts_option = |&(at, _): &(usize, &str)| {
        let name = path[at + 1..].split(['=', ':', ' ']).next().unwrap_or_default();
        name.starts_with('-') && name.len() > 1 && !name.contains(['/', '\\']) && last_value > at
    };
    path.match_indices([' ', '\t', '\n']).find(starts_option).map_or(path.len(), |(at, _)| at + 1)
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown.fmt(f)
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_shows_its_name_and_only_the_values_that_are_judged() {
        for whole in [
            "-Xmx2g",
            "-Xmx1.5GB",
            "-XX:+UseG1GC",
            "-XX:MaxRAMPercentage=75%",
            "-XX:UseG1GC=true",
            "-Dflag",
            "-Dempty=",
            "--add-opens=a/b=ALL-UNNAMED",
            "-XX:AOTCache=My App - 2/a.aot",
            "-XX:AOTCache=my -Drafts/a b.aot",
            "-javaagent:a b.jar",
            "-Xlog:gc*:file=gc.log",
            "@options",
            "--disable-@files",
        ] {
            assert_eq!(Word::option(whole).shown(), whole);
        }
        for (shown, secret) in [
            ("-Ddb.password=", "1234"),
            ("-Dpassword:", "hunter"),
            ("-D", "ü=hunter"),
            ("-XX:OnError=", "curl -u a:b"),
            ("-javaagent:apm.jar=", "key=hunter"),
            ("-agentpath:/a.so=", "hunter"),
            ("-Xrunjdwp:", "address=1"),
            ("--token=", "hunter"),
            ("-Xmx", "2g -Dpassword=hunter"),
            ("-XX:+UseG1GC ", "-Dpassword=hunter"),
            ("-XX:AOTCache=a.aot ", "-Xmx1g -Durl=a:hunter/b"),
            ("$", "hunter"),
            ("", "hunter"),
        ] {
            let word = Word::option([shown, secret].concat());
            assert_eq!((word.shown(), word.secret()), (&*[shown, MASK].concat(), secret));
        }
    }
}
