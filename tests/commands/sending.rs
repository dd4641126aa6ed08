//! The formats that are sent to others: SARIF, GitHub's annotations, Markdown and HTML.

use serde_json::json;

use crate::support::{Folder, Output, healthy, legacy, stale, widget};

const MARKUP: &str = r#""x\n::error::x `` ``` <script>alert(1)</script> [a](b) @everyone %0A \u009b\u202e""#;

fn with_markup() -> Folder {
    // Findings do not quote free text, so it takes a wait on a real Ready to bring the markup into the HTML page.
    let ready = legacy(MARKUP).replace("Checked", MARKUP);
    Folder::new().with("a,b:c%d.yaml", [ready.clone(), ready.replace("Ready", MARKUP)].join("---\n"))
}

#[test]
fn sarif_and_annotations_point_at_the_line() {
    let folder = Folder::new().with("in/a.yaml", [stale("a"), legacy("b")].join("---\n"));
    let run = folder.run("check in -o sarif --fail-on deny").json()["runs"][0].take();
    let place = json!({"artifactLocation": {"uri": "in/a.yaml"}, "region": {"startLine": 7}});
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], place);
    assert_eq!([0, 1].map(|it| &run["results"][it]["level"]), ["error", "warning"]);
    assert!(
        run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|it| it["id"] == run["results"][0]["ruleId"])
    );

    let output = folder.run("check in missing -o github --fail-on deny");
    let heads: Vec<_> = output.stdout.lines().map(|line| line.split(",title=").next().unwrap()).collect();
    assert_eq!(heads, ["::error file=in/a.yaml,line=7", "::warning file=in/a.yaml,line=19", "::error file=missing"]);
    assert_eq!(output.code, 2);
}

#[test]
fn a_bug_report_has_the_write_before_and_after_and_the_fix() {
    let folder = Folder::new().with("old", widget("a", "'True'", 1, 1)).with("new", stale("a"));
    let report = folder.run("check --old old new -o markdown").stdout;
    let parts = [
        "## `stale-condition` in `Widget.example.test`",
        "before:",
        "\n  observedGeneration: 1",
        "After:",
        "\n  observedGeneration: 2",
        "### The fix",
    ];
    let positions = parts.map(|part| report.find(part).unwrap_or_else(|| panic!("no {part:?} in {report}")));
    assert!(positions.is_sorted() && !report.contains(".md"), "{report}");
}

#[test]
fn the_page_has_its_three_charts_and_loads_nothing() {
    let restamped = healthy("a").replace("10:00:00", "10:05:00");
    let folder = Folder::new().with("old", healthy("a")).with("new", restamped);
    let page = folder.run("check --old old new -o html").stdout;
    assert!(
        ["Writes by kind", "Findings by kind", "100%", "transition-time-churn"].iter().all(|it| page.contains(it)),
        "{page}"
    );
    assert!(["src=", "href=", "url(", "<script"].iter().all(|it| !page.contains(it)), "{page}");
    let failed = "{apiVersion: example.test/v1, kind: Gadget, metadata: {name: a}, status: {phase: Failed}}";
    let page = Folder::new().with("a", failed).run("check a -o html").stdout;
    assert!(page.split_once("cannot be trusted").unwrap().1.contains("Gadget"), "{page}");
}

#[test]
fn users_text_stays_text() {
    let print = |format: &str| with_markup().run(&format!("check . -o {format}"));
    for format in ["json", "sarif", "github", "markdown", "html", "table"] {
        let output = print(format);
        assert!(output.code == 1 && output.stdout.contains("alert(1)"), "{output:?}");
        assert!(
            !output.stdout.contains(['\u{9b}', '\u{202e}']) && !output.stdout.contains("\n::error::x"),
            "{output:?}"
        );
    }
    assert!(print("json").findings(&["name"])[0].ends_with("\u{9b}\u{202e}"));
    assert!(!print("html").stdout.contains("<script"));
    assert!(print("sarif").json()["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains(r"\[a\](b)"));
    for line in print("github").stdout.lines() {
        assert!(line.starts_with("::error file=a%2Cb%3Ac%25d.yaml,line=") && !line.contains("%0A"), "{line}");
    }
    // The text has three backticks in a row, so only four or more can enclose it.
    let report = print("markdown").stdout;
    assert!(report.split("````").step_by(2).all(|outside| !outside.contains("@everyone")), "{report}");
}

#[test]
fn every_sarif_result_has_a_file_and_a_clean_log_is_whole() {
    let folder = Folder::new();
    let piped = |text: &str| Output::of(&mut folder.command("check - -o sarif"), text).json()["runs"][0].take();
    let run = piped(&stale("a"));
    let uri = &run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "Widget.example.test/demo/a");
    let run = piped(&healthy("a"));
    assert_eq!([&run["results"], &run["tool"]["driver"]["name"]], [&json!([]), &json!("status-guard")]);
}
