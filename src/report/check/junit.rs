//! One JUnit test case for each expectation, which CI systems show as they do other tests.

use maud::{PreEscaped, html};

use super::Worded;
use crate::model::printable::Printable;

impl Worded {
    /// `suite` is the name of the expectations file.
    pub fn to_junit(&self, suite: &str) -> String {
        let tests = self.expectations.len();
        let failures = self.expectations.iter().filter(|case| !case.passed).count();
        let xml = html! {
            (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites tests=(tests) failures=(failures) {
                testsuite name=(text(suite)) tests=(tests) failures=(failures) errors="0" skipped="0" {
                    @for case in &self.expectations {
                        "\n"
                        testcase classname=(text(suite)) name={ (case.line) ": " (text(&case.expected)) } {
                            @if case.passed {
                                system-out { "found: " (text(&case.found)) }
                            } @else {
                                failure message={ "found: " (text(&case.found)) } {
                                    @for why in &case.why { (text(why)) "\n" }
                                }
                            }
                        }
                    }
                    "\n"
                }
            }
            "\n"
        };
        xml.into_string()
    }
}

/// XML has no way to write control characters or these two, escaped or not.
fn text(text: &str) -> String {
    Printable(text).to_string().replace('\u{fffe}', r"\ufffe").replace('\u{ffff}', r"\uffff")
}
