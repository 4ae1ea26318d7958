//! Results as JUnit XML, which CI systems show as they do other tests.

use foldhash::HashMap;

use super::printable::Printable;

pub(crate) struct TestCase<'a> {
    pub name: String,
    pub passed: bool,
    pub message: String,
    /// The lines that explain a failure.
    pub details: &'a [String],
}

pub(crate) fn junit(suite: &str, cases: &[TestCase<'_>]) -> String {
    let (suite, tests) = (text(suite), cases.len());
    let failures = cases.iter().filter(|case| !case.passed).count();
    // Some readers insist on a time. None is measured, so that equal results give equal files.
    let counts = format!(r#"tests="{tests}" failures="{failures}" time="0""#);
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!(
        r#"<testsuites {counts}><testsuite name="{suite}" {counts} errors="0" skipped="0">"#
    );
    let mut uses = HashMap::<_, usize>::default();
    for case in cases {
        // A CI system takes two cases of one name for one.
        let name = match uses.entry(&case.name).and_modify(|it| *it += 1).or_insert(1) {
            1 => text(&case.name),
            number => format!("{} ({number})", text(&case.name)),
        };
        let message = text(&case.message);
        let details: String = case.details.iter().map(|line| text(line) + "\n").collect();
        let result = match case.passed {
            true => format!("<system-out>{message}</system-out>"),
            false => format!(r#"<failure message="{message}">{details}</failure>"#),
        };
        xml += &format!(
            "\n<testcase classname=\"{suite}\" name=\"{name}\" time=\"0\">{result}</testcase>"
        );
    }
    xml + "\n</testsuite></testsuites>\n"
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
