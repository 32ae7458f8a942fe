//! JUnit XML: a suite for each expectation, and a case for each of its matchups.
//!
//! No two suites or cases share a name, since GitLab shows only the first of those that do.

use std::collections::HashMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::words::{Words, subject};
use crate::report::text::{plain, plain_lines};
use crate::study::check::{Checked, Finding, Judged};
use crate::study::judge::Verdict;

/// Each file's name, with its verdicts or with why it has none.
pub fn junit<'a>(files: impl Iterator<Item = (&'a str, Result<&'a Checked, &'a str>)>) -> String {
    let mut report = Report::new("duelsim check");
    let mut names = Names::default();
    for (file, checked) in files {
        match checked {
            Ok(checked) => {
                report.add_test_suites(checked.expectations.iter().map(|judged| suite(file, judged, &mut names)))
            }
            Err(message) => {
                let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
                status.set_type("error").set_message(plain(message.lines().next().unwrap_or_default()));
                status.set_description(plain_lines(message));
                let mut suite = TestSuite::new(names.unique(file));
                let mut case = TestCase::new(names.unique(&format!("{file} can be checked")), status);
                case.set_classname(plain(file));
                suite.add_test_case(case);
                report.add_test_suite(suite)
            }
        };
    }
    report.to_string().expect("writing to a string cannot fail")
}

/// How often each name has been asked for.
#[derive(Default)]
struct Names(HashMap<String, u32>);

impl Names {
    /// A name that is taken gets a number.
    fn unique(&mut self, name: &str) -> String {
        let name = plain(name);
        match *self.0.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => self.unique(&format!("{name} ({count})")),
        }
    }
}

fn suite(file: &str, judged: &Judged, names: &mut Names) -> TestSuite {
    let name = names.unique(&format!("{file}: {}", judged.heading.title));
    let case = |finding: &Finding| {
        let (mut status, kind) = match (finding.verdict, &finding.exception) {
            (Verdict::Pass, None) => (TestCaseStatus::success(), ""),
            (_, Some(_)) => (TestCaseStatus::skipped(), "known exception"),
            (Verdict::Undecided, _) => (TestCaseStatus::non_success(NonSuccessKind::Error), "undecided"),
            (Verdict::Fail, _) => (TestCaseStatus::non_success(NonSuccessKind::Failure), "fail"),
        };
        let sentence = Words(judged).sentence(finding);
        status.set_type(kind).set_message(plain(&sentence));
        status.set_description(plain(&format!("{}: {sentence}", judged.heading.place)));
        let mut case =
            TestCase::new(names.unique(&format!("{} ({name})", subject(finding, finding.pairing.to_string()))), status);
        case.set_classname(name.clone());
        case
    };
    let mut suite = TestSuite::new(name.clone());
    suite.add_test_cases(judged.matchups.iter().map(case));
    suite
}
