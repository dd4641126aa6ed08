//! Holds a reconciler to the guard's rules in a unit test, with no cluster. In your own crate, add status-guard under
//! `[dev-dependencies]` with `default-features = false`.
//!
//! ```sh
//! cargo test --example reconciler_test
//! ```

use serde_json::{Value, json};

/// The part of a reconciler that computes the next status. `now` is passed in, so that a test can choose it.
fn reconcile(widget: &Value, now: &str) -> Value {
    let generation = &widget["metadata"]["generation"];
    let (status, reason) =
        if widget["spec"]["size"].as_i64() > Some(0) { ("True", "Sized") } else { ("False", "NoSize") };
    let stored = &widget["status"]["conditions"][0];
    let since = if stored["status"] == status { stored["lastTransitionTime"].clone() } else { now.into() };

    let mut next = widget.clone();
    next["status"] = json!({
        "observedGeneration": generation,
        "conditions": [{
            "type": "Ready", "status": status, "reason": reason,
            "observedGeneration": generation, "lastTransitionTime": since,
        }],
    });
    next
}

fn new_widget() -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"generation": 1}, "spec": {"size": 1}})
}

fn main() {
    println!("{:#}", reconcile(&new_widget(), "2025-03-01T10:00:00Z"));
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use status_guard::Guard;

    use super::*;

    fn edited(mut widget: Value, size: i64) -> Value {
        widget["spec"]["size"] = size.into();
        widget["metadata"]["generation"] = (widget["metadata"]["generation"].as_i64().unwrap() + 1).into();
        widget
    }

    #[test]
    fn every_write_of_the_reconciler_is_clean() {
        let guard = Guard::new().strict();
        let mut stored = new_widget();
        for (minute, size) in [2, 3, 0, 0, 1].into_iter().enumerate() {
            stored = edited(stored, size);
            let written = reconcile(&stored, &format!("2025-03-01T10:0{minute}:00Z"));

            let outcome = guard.review(&stored, &written, SystemTime::now()).unwrap();
            assert_eq!(outcome.findings(), []);
            stored = written;
        }
    }

    #[test]
    fn an_early_return_would_be_caught() {
        let stored = edited(reconcile(&new_widget(), "2025-03-01T10:00:00Z"), 2);
        let mut written = stored.clone();
        written["status"]["observedGeneration"] = stored["metadata"]["generation"].clone();

        let outcome = Guard::new().review(&stored, &written, SystemTime::now()).unwrap();
        assert_eq!(outcome.denial().unwrap().rule(), "stale-condition");
    }
}
