//! `serve --register --fail-on` around a test suite.

use super::fixtures::{Objects, ready};
use crate::support::{ControlPlane, Guard};

#[tokio::test]
async fn the_gate_fails_a_suite_whose_controller_is_faulty() {
    let plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    for (name, word, flag, code, printed) in [
        ("healthy", "True", "--fail-on", 0, "0 findings in "),
        ("legacy", "Established", "--fail-on", 1, "legacy-status"),
        ("tolerated", "Established", "--fail-on=deny", 0, "legacy-status"),
    ] {
        let guard = Guard::registered(&plane, &[flag]).await;
        widgets.create(name, ready(word, 2, Some(2))).await;
        let output = guard.terminate().await;
        assert!(output.code == Some(code) && output.stdout.contains(printed), "{name}: {output:?}");
    }
    let left =
        plane.kubectl(&["get", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "-o=name"]).await;
    assert_eq!(left.success(), "");
}
