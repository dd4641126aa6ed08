//! Runs every file under `tests/cases`.

use std::collections::BTreeSet;
use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{NOW, Write};
use crate::policy::Mode;

#[test]
fn core_cases_have_their_recorded_outcome() {
    assert!(run_folder("core") >= 37);
}

#[test]
fn extended_cases_have_their_recorded_outcome() {
    assert!(run_folder("extended") >= 27);
}

fn run_folder(folder: &str) -> usize {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let passes = |path: &&PathBuf| {
        let case: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let run = |mode: &Mode| run_case(&case, *mode, &format!("{} in {mode}", path.display()));
        catch_unwind(|| Mode::ALL.iter().for_each(run)).is_ok()
    };
    let failed: Vec<_> = paths.iter().filter(|path| !passes(path)).collect();
    assert!(failed.is_empty(), "these cases failed, as shown above: {failed:#?}");
    paths.len()
}

fn run_case(case: &Value, mode: Mode, name: &str) {
    let mut write = Write {
        stored: case["old"].clone(),
        written: case["new"].clone(),
        policy: case.get("policy").cloned(),
        crd: case.get("crd").cloned(),
        user: case["user"].as_str().unwrap().to_owned(),
        ..Write::new(Value::Null, Value::Null)
    };
    write.settings.mode = mode;

    let outcome = write.mutate();
    let patched = write.patched(&outcome);
    let backstop = if outcome.denial().is_none() { patched.validate().all_findings } else { Vec::new() };
    let found: BTreeSet<_> = outcome.findings().iter().chain(&backstop).map(|finding| finding.rule.as_ref()).collect();
    let expected: BTreeSet<_> = case["findings"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(found, expected, "{name}");

    let enforced = if mode == Mode::Enforce { case["enforced"].clone() } else { "as written".into() };
    assert_eq!(outcome.denial().is_some(), enforced == "denied", "{name}");
    let expected = match enforced.as_str() {
        Some("denied" | "as written") => &case["new"]["status"],
        Some("as stored") => &case["old"]["status"],
        _ => &enforced,
    };
    let status = &patched.written["status"];
    assert!(matches(status, expected), "{name}:\n{status:#}\nis not\n{expected:#}");
}

fn matches(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (_, Value::String(wildcard)) if wildcard == "<any>" => true,
        (_, Value::String(wildcard)) if wildcard == "<now>" => actual == NOW,
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(left, right)| matches(left, right))
        }
        (Value::Object(actual), Value::Object(expected)) => {
            actual.keys().eq(expected.keys()) && actual.iter().all(|(key, value)| matches(value, &expected[key]))
        }
        _ => actual == expected,
    }
}
