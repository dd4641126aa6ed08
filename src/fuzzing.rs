//! What the fuzz targets check. Built only by `cargo fuzz` and for tests, so it is no part of the public API.

#![allow(clippy::missing_panics_doc, clippy::unwrap_used, reason = "a panic is how a fuzz target reports")]

use std::sync::LazyLock;

use serde_json::Value;

use crate::policy::{Mode, Policy, PolicySet, Settings, StatusPolicy, Target};
use crate::review::wire::Request;
use crate::review::{History, Outcome, Review, Unjudged};
use crate::rules::RuleSet;
use crate::schema::Definition;
use crate::status::{Object, Path, time};

static RULES: LazyLock<RuleSet> = LazyLock::new(RuleSet::built_in);
const ENFORCE: Settings = Settings { mode: Mode::Enforce, strict: false, dry_run: false };

/// Any body is refused or judged without a panic, and the patch applies to the object in it.
pub fn review(body: &[u8]) {
    let Ok(request) = Request::parse(body) else { return };
    let Ok((stored, written)) = request.status_update() else { return };
    let outcome = judge(&PolicySet::new(ENFORCE, Vec::new()).resolve(&Target::of(stored)), None, stored, written);
    if let Ok(mut review) = serde_json::from_slice::<Value>(body)
        && let Some(object) = review.pointer_mut("/request/object")
    {
        json_patch::patch(object, &outcome.patch).unwrap();
    }
}

/// Any file is refused or read without a panic, and a policy or CRD that is read can judge a write.
pub fn policy(file: &[u8]) {
    let sample = Request::parse(include_bytes!("../examples/stale-review.json")).unwrap();
    let (stored, written) = sample.status_update().unwrap();
    for document in crate::document::parse(file).unwrap_or_default() {
        let policies =
            StatusPolicy::from_value(&document.value, RULES.catalog()).map_err(|it| document.line_of(&it.place));
        let policy = PolicySet::new(ENFORCE, policies.into_iter().collect()).resolve(&Target::of(stored));
        assert!(!policy.lists.is_empty() || document.value["spec"]["conditions"]["lists"].is_array(), "a merge failed");
        judge(&policy, Definition::from_crd(&document.value).ok().as_ref(), stored, written);
    }
}

fn judge(policy: &Policy, definition: Option<&Definition>, stored: &Object<'_>, written: &Object<'_>) -> Outcome {
    let review = Review {
        rules: &RULES,
        policy,
        schema: definition.and_then(|definition| definition.schema("v1")),
        other_schemas: &[],
        stored,
        written,
        user: "",
        field_manager: Some("widget-controller"),
        now: time::parse("2025-03-01T12:00:00Z").unwrap(),
        children: &[],
        is_backfilled: false,
        history: History::default(),
    };
    review.children_needed();
    let outcome = review.mutate();
    assert!([outcome.unjudged, review.validate().unjudged].iter().all(|reason| *reason != Some(Unjudged::Panic)));
    assert!(outcome.warnings().iter().all(|line| line.chars().count() <= 256 && !line.contains(char::is_control)));
    outcome
}

/// A path that is read prints as text that reads as the same path.
pub fn path(text: &str) {
    if let Ok(path) = text.parse::<Path>() {
        assert_eq!(path.to_string().parse(), Ok(path));
    }
}

/// A strict time is the same instant when read loosely, and what we would write for it is strict.
pub fn timestamp(text: &str) {
    let loose = time::parse_loosely(text);
    assert!(time::parse(text).is_none_or(|strict| loose == Some(strict)));
    assert!(loose.is_none_or(|instant| time::parse(&time::format(instant)).is_some()));
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_targets_take_their_seeds() {
        super::review(include_bytes!("../bench/review-small.json"));
        super::policy(include_bytes!("policy/profiles/tekton.yaml"));
        super::policy(include_bytes!("../bench/widget-crd.json"));
        super::path(r#"status.a[].*["b.c"]"#);
        super::timestamp("2025-03-01T10:00:00.5+01:00");
    }
}
