//! One JUnit test case for each expectation, which CI systems show as they do other tests.

use super::results::Worded;
use crate::check::Results;
use crate::output::Printable;

impl Results<'_> {
    /// The XML of `--format junit`. `suite` names the tests, as the expectations file's path does for the command.
    pub fn to_junit(&self, suite: &str) -> String {
        Worded::from(self).to_junit(suite)
    }
}

impl Worded {
    pub fn to_junit(&self, suite: &str) -> String {
        let (suite, tests) = (text(suite), self.expectations.len());
        let failures = self.expectations.iter().filter(|case| !case.passed).count();
        let counts = format!(r#"tests="{tests}" failures="{failures}""#);
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml += &format!(
            r#"<testsuites {counts}><testsuite name="{suite}" {counts} errors="0" skipped="0">"#
        );
        for case in &self.expectations {
            let (name, found) =
                (text(&format!("{}: {}", case.line, case.expected)), text(&case.found));
            let why: String = case.why.iter().map(|why| text(why) + "\n").collect();
            let result = match case.passed {
                true => format!("<system-out>found: {found}</system-out>"),
                false => format!(r#"<failure message="found: {found}">{why}</failure>"#),
            };
            xml +=
                &format!("\n<testcase classname=\"{suite}\" name=\"{name}\">{result}</testcase>");
        }
        xml + "\n</testsuite></testsuites>\n"
    }
}

/// XML has no way to write control characters, U+FFFE or U+FFFF, so they are spelled out.
fn text(text: &str) -> String {
    let escapes = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\u{fffe}', r"\ufffe"),
        ('\u{ffff}', r"\uffff"),
    ];
    escapes.iter().fold(Printable(text).to_string(), |text, (from, to)| text.replace(*from, to))
}
