//! One JUnit test case for each expectation.

use super::results::Worded;
use crate::check::Results;
use crate::output::{TestCase, junit};

impl Results<'_> {
    /// The XML of `--format junit`. `suite` names the tests, as the expectations file's name does for the command.
    pub fn to_junit(&self, suite: &str) -> String {
        Worded::from(self).to_junit(suite)
    }
}

impl Worded {
    pub fn to_junit(&self, suite: &str) -> String {
        let cases = self.expectations.iter().map(|it| TestCase {
            name: it.expected.clone(),
            passed: it.passed,
            message: format!("{}, found: {}", it.line, it.found),
            details: &it.why,
        });
        junit(suite, &Vec::from_iter(cases))
    }
}
