//! The log of a review.

use crate::reviews::{UID, ask, stale};
use crate::support::guard::Guard;
use crate::support::https::Caller;

#[tokio::test]
async fn a_findings_line_has_its_reviews_uid_at_every_level() {
    for level in ["warn", "info", "debug"] {
        let guard = Guard::start(&["--log-level", &format!("info,status_guard::webhook::admission={level}")]).await;
        ask(&Caller::of(&guard), "/mutate", &stale("Widget")).await;
        assert_eq!(guard.logged("Ready describes generation 1").await["span"]["uid"], UID, "{level}");
    }
}
