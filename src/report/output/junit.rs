//! A test report: a suite for each file or kind, and a case for each finding.

use std::collections::BTreeMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::engine::review::Finding;
use crate::model::status::ObjectRef;
use crate::model::text::printable;
use crate::report::findings::{Problem, Source};

#[derive(Default)]
pub(super) struct Suites(BTreeMap<String, Vec<TestCase>>);

impl Suites {
    pub(super) fn finding(&mut self, finding: &Finding, source: &Source, fails: bool) {
        let mut description =
            vec![format!("{}: {}: {}", source.position(&finding.object), finding.rule, finding.message)];
        description.push(format!("action: {}, count: {}", finding.action, finding.count));
        description.extend(source.examples.iter().map(|example| format!("example: {example}")));
        let description = description.iter().map(|line| xml(line)).collect::<Vec<_>>().join("\n");

        let writer = if finding.writer.is_empty() { String::new() } else { format!(" by {}", finding.writer) };
        let name = xml(&format!("{}: {}{writer}", finding.object.title(), finding.rule));
        let mut case = TestCase::new(name, TestCaseStatus::success());
        if fails {
            case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            case.status.set_type(xml(&finding.rule)).set_message(xml(&finding.message)).set_description(description);
        } else {
            case.set_system_out(description);
        }
        self.add(&source.name(&finding.object), case);
    }

    pub(super) fn clean(&mut self, subject: &ObjectRef, source: &Source) {
        self.add(&source.name(subject), TestCase::new(xml(&subject.title()), TestCaseStatus::success()));
    }

    pub(super) fn problem(&mut self, problem: &Problem, mut status: TestCaseStatus) {
        status.set_message(xml(&problem.message));
        let case = TestCase::new(xml(&problem.source.position(&problem.subject)), status);
        self.add(&problem.source.name(&problem.subject), case);
    }

    fn add(&mut self, suite: &str, mut case: TestCase) {
        case.set_classname(xml(suite));
        self.0.entry(xml(suite)).or_default().push(case);
    }

    /// The report starts with its totals, so it cannot be written sooner.
    pub(super) fn write(self, out: impl std::io::Write) -> Result<(), quick_junit::SerializeError> {
        let mut report = Report::new("status-guard");
        for (name, cases) in self.0 {
            let mut suite = TestSuite::new(name);
            suite.add_test_cases(cases);
            report.add_test_suite(suite);
        }
        report.serialize(out)
    }
}

/// XML cannot hold these two characters, even escaped.
fn xml(text: &str) -> String {
    printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
