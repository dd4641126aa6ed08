//! The chart's alerts and dashboard, under promtool and a real Prometheus.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::fixtures::{Objects, ready, render, repository};
use crate::support::{ControlPlane, Guard, Process, eventually, free_port, run, tool};

async fn rendered(template: &str, switch: &str) -> Value {
    serde_saphyr::from_str(&render(&[template], &format!("{switch}.enabled=true")).await).unwrap()
}

#[tokio::test]
async fn the_alerts_fire_when_they_should_and_only_then() {
    let mut promtool = tool("promtool");
    promtool.args(["test", "rules", "operation.yaml", "certificates.yaml"]);
    promtool.current_dir(repository("tests/e2e/inspect/alerts"));
    run(promtool, "").await.success();

    let tested = fs::read_to_string(repository("charts/status-guard/files/alerts.yaml")).unwrap();
    assert_eq!(rendered("alerts", "prometheusRule").await["spec"], serde_saphyr::from_str::<Value>(&tested).unwrap());
}

struct Prometheus {
    url: String,
    _process: Process,
    _folder: TempDir,
}

impl Prometheus {
    fn scrape(guards: [&Guard; 2]) -> Self {
        let (folder, address) = (TempDir::new().unwrap(), format!("127.0.0.1:{}", free_port()));
        let config = json!({
            "global": {"scrape_interval": "500ms"},
            "scrape_configs": [{"job_name": "guard", "static_configs": [{"targets": guards.map(|guard| guard.metrics_address)}]}],
        });
        fs::write(folder.path().join("prometheus.yml"), config.to_string()).unwrap();
        let mut command = tool("prometheus");
        command.current_dir(&folder).arg(format!("--web.listen-address={address}"));
        Self { url: format!("http://{address}"), _process: Process::spawn(command), _folder: folder }
    }

    async fn query(&self, expression: &str) -> Result<Vec<Value>, String> {
        let mut promtool = tool("promtool");
        promtool.args(["query", "instant", "--format=json", &self.url, expression]);
        let output = run(promtool, "").await.into_result().map_err(|output| output.stderr)?;
        Ok(serde_json::from_str(&output.stdout).unwrap())
    }
}

/// What Grafana puts in for its variables when all is selected.
fn interpolated(expression: &str) -> String {
    let variables = [("$__rate_interval", "1m"), ("$__range", "6h"), ("$job", ".*"), ("$kind", ".*")];
    variables.iter().fold(expression.to_owned(), |expression, (name, value)| expression.replace(name, value))
}

fn metric_names(text: &str) -> BTreeSet<&str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        .filter(|word| word.starts_with("status_guard_"))
        .collect()
}

#[tokio::test]
async fn every_dashboard_query_has_data_and_every_metric_is_documented() {
    let plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    let registered = Guard::registered(&plane, &[]).await;
    // Only a guard with installed configurations probes. This one's are missing, so its gauge is 0.
    // Audit derives nothing, so its policy has lapsed.
    let lapsed = crate::rules::writer::policy_flag(&plane, &[json!({"publish": ["Ready"]})]);
    let probing = Guard::spawn(plane.aim(Guard::command(&["--cluster", "--configuration=missing", &lapsed]))).await;
    probing.metric_reaches("status_guard_derivation_lapsed", &[("kind", "Widget")], 1).await;
    let prometheus = Prometheus::scrape([&registered, &probing]);
    widgets.create("a", ready("True", 2, Some(2))).await;
    // A counter has no series until it has counted something.
    widgets.create("b", ready("True", 1, Some(1))).await;
    widgets.write("b", "operator", ready("True", 2, Some(1))).await;
    registered.metric_reaches("status_guard_denials_total", &[("kind", "Widget")], 1).await;
    let churn = async || {
        let mut status = ready("True", 2, Some(2));
        status["conditions"][0]["lastTransitionTime"] = jiff::Timestamp::now().to_string().into();
        widgets.write("a", "operator", status).await;
    };

    let config_map = rendered("dashboard", "grafanaDashboard").await;
    assert_eq!(config_map["metadata"]["labels"]["grafana_dashboard"], "1");
    let dashboard: Value = serde_json::from_str(config_map["data"]["status-guard.json"].as_str().unwrap()).unwrap();
    let targets = dashboard["panels"].as_array().unwrap().iter().flat_map(|panel| panel["targets"].as_array().unwrap());
    let mut queries: Vec<_> = targets.map(|target| interpolated(target["expr"].as_str().unwrap())).collect();
    for variable in dashboard["templating"]["list"].as_array().unwrap().iter().filter(|it| it["type"] == "query") {
        let arguments =
            variable["query"].as_str().unwrap().strip_prefix("label_values(").unwrap().trim_end_matches(')');
        let (series, label) = arguments.rsplit_once(", ").unwrap();
        queries.push(format!("count_values(\"value\", count by ({label}) ({}))", interpolated(series)));
    }
    assert!(queries.len() >= 14);
    for query in &queries {
        // Nothing is refused here, and the probe fails.
        let least = if query.contains("refused") || query.contains("probe") { 0.0 } else { f64::MIN_POSITIVE };
        eventually(query, async || {
            churn().await;
            let samples = prometheus.query(query).await?;
            let has_data =
                samples.iter().any(|sample| sample["value"][1].as_str().unwrap().parse::<f64>().unwrap() >= least);
            if has_data { Ok(()) } else { Err(format!("{samples:?}")) }
        })
        .await;
    }

    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let scrape = registered.metrics().await.0 + &probing.metrics().await.0;
    let (alerts, page) = (read("charts/status-guard/files/alerts.yaml"), read("docs/monitoring.md"));
    assert!(metric_names(&alerts).is_subset(&metric_names(&scrape)), "an alert reads a metric that does not exist");
    for family in scrape.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()) {
        assert!(page.contains(&format!("`{family}")), "docs/monitoring.md lacks {family}");
    }
}
