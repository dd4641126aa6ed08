//! Keeps the files that are generated from the code current. `UPDATE_GENERATED=1 cargo test --lib` rewrites them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::engine::rules::RuleSet;

/// Fails unless the file at `path`, from the repository's root, is what `generate` makes of it.
pub(crate) fn assert_current(path: &str, generate: impl FnOnce(&str) -> String) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let old = fs::read_to_string(&file).unwrap();
    let new = generate(&old);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(file, new).unwrap();
    } else {
        assert!(new == old, "{path} is out of date; run `UPDATE_GENERATED=1 cargo test --lib`");
    }
}

#[test]
fn the_index_of_rules_is_current() {
    let mut table = "<!-- generated: rules -->\n| Rule | Fault | Default |\n| --- | --- | --- |\n".to_owned();
    for rule in RuleSet::built_in().catalog() {
        writeln!(table, "| [`{0}`]({0}.md) | {1} | {2} |", rule.name, rule.summary(), rule.default).unwrap();
    }
    assert_current("docs/rules/README.md", |page| {
        let (start, end) = (page.find("<!-- generated: rules -->").unwrap(), page.find("<!-- end -->").unwrap());
        [&page[..start], &table, &page[end..]].concat()
    });
}

/// The chart's `appVersion` is the image's tag. A node that has an image with that tag does not pull another.
#[test]
fn the_chart_has_the_crates_version() {
    assert_current("charts/status-guard/Chart.yaml", |chart| {
        let current = |line: &str| match line.split_once(": ") {
            Some((key @ ("version" | "appVersion"), _)) => format!("{key}: {}\n", env!("CARGO_PKG_VERSION")),
            _ => format!("{line}\n"),
        };
        chart.lines().map(current).collect()
    });
}

#[test]
fn the_changelog_starts_with_the_crates_version() {
    let changelog = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("CHANGELOG.md")).unwrap();
    assert_eq!(changelog.lines().find_map(|line| line.strip_prefix("## ")), Some(env!("CARGO_PKG_VERSION")));
}
