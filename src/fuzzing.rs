//! What the fuzz targets check. Built only for them and for tests, so it is no part of the public API.

#![allow(clippy::missing_panics_doc, clippy::unwrap_used, reason = "a panic is how a fuzz target reports")]

use std::sync::{Arc, LazyLock};

use serde_json::Value;

use crate::engine::review::request::Request;
use crate::engine::review::{Engine, Outcome, Purpose, Unjudged};
use crate::engine::rules::RuleSet;
use crate::model::json::Path;
use crate::model::schema::Crd;
use crate::model::status::{Object, time};
use crate::policy::{Mode, Settings, StatusPolicy, Target};

static RULES: LazyLock<Arc<RuleSet>> = LazyLock::new(|| RuleSet::built_in().into());
const ENFORCE: Settings = Settings { mode: Mode::Enforce, strict: false, dry_run: false, on_cluster: false };

/// Any body is refused or judged without a panic, and the patch applies to the object in it.
pub fn review(body: &[u8]) {
    let Ok(request) = Request::parse(body) else { return };
    let Ok((stored, written)) = request.status_update() else { return };
    let outcome = judge(&engine(Vec::new()), stored, written);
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
    for document in crate::model::document::parse(file).unwrap_or_default() {
        let policies =
            StatusPolicy::from_value(&document.value, RULES.catalog()).map_err(|it| document.line_of(&it.place));
        let engine = engine(policies.into_iter().collect());
        let policy = engine.policies().get(&Target::of(stored));
        assert!(!policy.lists.is_empty() || document.value["spec"]["conditions"]["lists"].is_array(), "a merge failed");
        engine.crds.extend(Crd::from_crd(&document.value).map(|crd| Crd {
            group: stored.group().into(),
            kind: stored.kind.to_string(),
            ..crd
        }));
        judge(&engine, stored, written);
    }
}

fn engine(policies: Vec<StatusPolicy>) -> Engine {
    let engine = Engine::new(Arc::clone(&RULES));
    engine.set_policies(ENFORCE, policies);
    engine
}

fn judge(engine: &Engine, stored: &Object<'_>, written: &Object<'_>) -> Outcome {
    let mut review = engine.review(stored, written, time::parse("2025-03-01T12:00:00Z").unwrap());
    review.writer.field_manager = Some("widget-controller");
    review.children_needed(Purpose::Mutate);
    let outcome = review.run(Purpose::Mutate);
    assert!(
        [outcome.unjudged, review.run(Purpose::Validate).unjudged]
            .iter()
            .all(|reason| *reason != Some(Unjudged::Panic))
    );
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
