//! What `aotscope test` prints.

use super::tested::{Outcome, Tested, TestedCases, Unexpected};
use crate::output::{BAD, GOOD, Page, Report, TestCase, counted, junit, listed};
use crate::training::CodeLevels;

impl Tested {
    fn message(&self) -> String {
        let (snap, rule) = (self.snap.display(), &self.rule);
        match self.outcome {
            Outcome::Passed => format!("`{rule}` selects what {snap} has"),
            Outcome::Accepted => format!("{snap} was written"),
            Outcome::NoSnap => format!("there is no {snap} yet"),
            Outcome::SnapDiffers => format!("`{rule}` differs from {snap}"),
            Outcome::Unexpected => format!("`{rule}` does not select what the case expects"),
        }
    }

    fn details(&self) -> Vec<String> {
        self.unexpected.iter().map(sentence).chain(self.diff.iter().cloned()).collect()
    }
}

fn sentence(it: &Unexpected) -> String {
    let at = |levels: CodeLevels| match levels.is_empty() {
        true => "in no pass".into(),
        false => format!("at {}", listed(levels.iter())),
    };
    let reason = it.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!(
        "{}: {} is expected {}, and is {}{reason}",
        it.line,
        it.method,
        at(it.expected),
        at(it.selected)
    )
}

impl Report for TestedCases {
    const JSON_DEPTH: usize = 4;

    fn text(&self, page: &mut Page) {
        for case in self.cases.iter().filter(|it| it.outcome != Outcome::Passed) {
            page.heading(format_args!("{}: {}", case.case.display(), case.message()));
            if case.outcome != Outcome::Accepted {
                page.indented(|page| {
                    page.unwrapped(|page| {
                        page.list(&case.details(), |page, line| match line.chars().next() {
                            Some('+') => page.styled(GOOD, line),
                            Some('-') => page.styled(BAD, line),
                            _ => page.line(line),
                        })
                    })
                });
            }
        }
        page.gap();
        let all = counted(self.cases.len(), "case");
        match self.cases.iter().filter(|it| !it.passed()).count() {
            0 => page.styled(GOOD, format_args!("Passed: {all}.")),
            failed => page.styled(BAD, format_args!("Failed: {failed} of {all}.")),
        }
        if self.cases.iter().any(Tested::can_be_accepted) {
            page.note("If the lines with + are right, run this again with --accept.");
        }
    }
}

impl TestedCases {
    pub fn to_junit(&self) -> String {
        let details = Vec::from_iter(self.cases.iter().map(Tested::details));
        let cases = self.cases.iter().zip(&details).map(|(it, details)| TestCase {
            // An absolute path differs from build to build.
            name: if it.case.is_absolute() {
                it.case.file_name().unwrap_or_default()
            } else {
                it.case.as_os_str()
            }
            .display()
            .to_string(),
            passed: it.passed(),
            message: it.message(),
            details,
        });
        junit("aotscope test", &Vec::from_iter(cases))
    }
}
