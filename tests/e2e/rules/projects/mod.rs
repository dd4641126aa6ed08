//! Each upstream CRD lives a whole life in Enforce, written the way its controller's source writes it.

mod player;

use std::collections::BTreeSet;
use std::fs;

use self::player::Script;
use super::upstream::Upstream;
use crate::support::{ControlPlane, Guard};

#[tokio::test]
#[ignore = "needs STATUS_GUARD_CRDS"]
async fn no_write_of_a_real_controller_is_denied_and_only_the_named_findings_occur() {
    let upstream = Upstream::from_env();
    let scripts: Vec<Script> = serde_saphyr::from_multiple(include_str!("scripts.yaml")).unwrap();
    assert_eq!(scripts.iter().map(|script| script.crd.clone()).collect::<BTreeSet<_>>(), files_in(&upstream));

    let plane = ControlPlane::start().await;
    let mut kinds = Vec::new();
    for script in &scripts {
        let crd = upstream.crd(&script.crd);
        kinds.push((plane.apply_crd(&crd).await, crd));
    }
    let guard = Guard::registered(&plane, &["--mode=enforce"]).await;

    for (script, (api, crd)) in scripts.iter().zip(kinds) {
        let before = guard.metrics().await.sum("status_guard_reviews_total", &[("route", "mutate")]);
        let writes = script.play(&plane, &api).await;

        let metrics = guard.metrics().await;
        let reviews = metrics.sum("status_guard_reviews_total", &[("route", "mutate")]) - before;
        assert!(reviews >= writes, "{}: the guard saw {reviews} of {writes} writes", script.crd);
        let kind = format!("group={},kind={}", crd["spec"]["group"], crd["spec"]["names"]["kind"]);
        let series =
            metrics.0.lines().filter(|line| line.starts_with("status_guard_findings_total") && line.contains(&kind));
        let found: BTreeSet<_> = series.map(|line| line.split('"').nth(1).unwrap().to_owned()).collect();
        assert_eq!(found, script.findings, "{}", script.crd);
    }
    assert_eq!(guard.metrics().await.sum("status_guard_reviews_total", &[("result", "unjudged")]), 0);
}

fn files_in(upstream: &Upstream) -> BTreeSet<String> {
    let projects = fs::read_dir(&upstream.0).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let files = projects.flat_map(|project| fs::read_dir(project).unwrap()).map(|entry| entry.unwrap().path());
    files.map(|path| path.strip_prefix(&upstream.0).unwrap().display().to_string()).collect()
}
