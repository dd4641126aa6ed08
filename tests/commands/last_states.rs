//! What `check` makes of the state in which a recording leaves each object.

use serde_json::{Value, json};

use crate::support::Folder;

/// A recording of one object's writes, each at a second and a `metadata.generation`.
fn recording(name: &str, writes: &[(u8, u8, Value)]) -> String {
    let mut stored = &Value::Null;
    let mut lines = Vec::new();
    for (second, generation, status) in writes {
        let [old, new] = [stored, status].map(|status| {
            let metadata = json!({"name": name, "generation": generation});
            json!({"apiVersion": "example.test/v1", "kind": "Widget", "metadata": metadata, "status": status})
        });
        let request = json!({"subResource": "status", "oldObject": old, "object": new});
        let time = format!("2025-03-01T10:00:{second:02}Z");
        lines.push(
            json!({"kind": "AdmissionReview", "request": request, "requestReceivedTimestamp": time}).to_string() + "\n",
        );
        stored = status;
    }
    lines.concat()
}

fn rules(recording: &str) -> Vec<String> {
    Folder::new().with("in", recording).run("check in --strict -o json").findings(&["rule"])
}

fn ready(word: &str, observed: i8, of_ready: u8) -> Value {
    json!({"observedGeneration": observed, "conditions": [{"type": "Ready", "status": word, "observedGeneration": of_ready}]})
}

#[test]
fn only_a_failure_that_is_still_hidden_at_the_end_counts() {
    let mut failed = ready("True", 1, 1);
    failed["phase"] = "Failed".into();
    assert_eq!(rules(&recording("a", &[(0, 1, failed.clone())])), ["hidden-failure"]);
    assert_eq!(rules(&recording("a", &[(0, 1, failed), (1, 1, ready("True", 1, 1))])), [""; 0]);
}

#[test]
fn a_controller_is_blamed_for_ignoring_an_edit_and_not_for_being_cut_off() {
    let up = |observed, of_ready| ready("True", observed, of_ready);
    let in_two_patches = [(0, 1, up(-1, 1)), (0, 1, up(1, 1)), (1, 2, up(1, 2))];
    for (writes, is_blamed) in [
        (&[(0, 1, up(1, 1)), (1, 2, up(1, 2))][..], true),
        (&[(0, 1, up(1, 1)), (1, 2, up(1, 1))], true),
        (&[(0, 1, up(1, 1)), (1, 2, up(2, 2)), (2, 3, up(2, 3)), (3, 4, up(2, 4))], true),
        // The answer to one edit crosses the next.
        (&[(0, 2, up(1, 1))], false),
        (&[(0, 1, up(1, 1)), (1, 2, up(2, 2)), (1, 2, up(2, 2)), (2, 3, up(2, 2))], false),
        (&in_two_patches, false),
        // Flux raises the generation only when it has succeeded.
        (&[(0, 1, up(1, 1)), (1, 2, ready("False", 1, 2)), (30, 3, ready("False", 1, 3))], false),
    ] {
        assert_eq!(rules(&recording("a", writes)), ["generation-behind"][..is_blamed.into()], "{writes:?}");
    }
    let goes_on = recording("a", &in_two_patches) + &recording("b", &[(30, 1, up(1, 1))]);
    assert_eq!(rules(&goes_on), ["generation-behind"]);
}
