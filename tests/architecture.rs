//! The layout that ARCHITECTURE.md describes, checked against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The modules in the order of ARCHITECTURE.md's table, each with whether it is in the core.
fn documented() -> Vec<(String, bool)> {
    let page = fs::read_to_string(format!("{ROOT}/ARCHITECTURE.md")).unwrap();
    let rows = Regex::new(r"(?m)^\| (Core|Edge) \| `(\w+)` \|").unwrap();
    rows.captures_iter(&page).map(|row| (row[2].to_owned(), &row[1] == "Core")).collect()
}

/// The source under `path`, without its tests.
fn source(path: &Path) -> String {
    if path.file_stem().unwrap() == "tests" {
        String::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().map(|entry| source(&entry.unwrap().path())).collect()
    } else if path.extension().unwrap() == "rs" {
        fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests").next().unwrap().to_owned()
    } else {
        String::new()
    }
}

fn modules() -> BTreeMap<String, String> {
    let paths = fs::read_dir(format!("{ROOT}/src")).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), source(&path)));
    all.filter(|(name, _)| !["lib", "main", "fuzzing", "generated"].contains(&name.as_str())).collect()
}

fn captures(pattern: &str, source: &str) -> Vec<String> {
    let code: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    Regex::new(pattern).unwrap().captures_iter(&code.join("\n")).map(|it| it[1].to_owned()).collect()
}

#[test]
fn the_table_lists_every_module() {
    let listed: BTreeSet<_> = documented().into_iter().map(|(name, _)| name).collect();
    assert_eq!(listed, modules().into_keys().collect());
}

#[test]
fn a_module_uses_only_those_above_it_so_there_is_no_cycle() {
    let (order, modules) = (documented(), modules());
    let mut wrong = BTreeSet::new();
    for (position, (name, _)) in order.iter().enumerate() {
        let groups = captures(r"crate::\{([^;]*);", &modules[name]).join(",");
        let used = [captures(r"crate::(\w+)", &modules[name]), captures(r"(\w+)", &groups)].concat();
        let later = order[position + 1..].iter().filter(|(later, _)| used.contains(later));
        wrong.extend(later.map(|(later, _)| format!("{name} uses {later}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_core_has_no_io_clock_or_async() {
    let modules = modules();
    for (name, _) in documented().iter().filter(|(_, is_core)| *is_core) {
        let found = captures(r"\b(std::(?:fs|net|env|process|thread)|\w+::now\(|async|println)", &modules[name]);
        assert!(found.is_empty(), "{name} has {found:?}");
    }
}

#[test]
fn no_two_types_share_a_name() {
    let source: String = modules().into_values().collect();
    let mut seen = BTreeSet::new();
    let names = captures(r"(?m)^(?:pub\S* )?(?:struct|enum|trait|type) (\w+)", &source);
    // Each command has its `Args`, as is usual with clap.
    let twice: Vec<_> = names.iter().filter(|name| *name != "Args" && !seen.insert(*name)).collect();
    assert!(twice.is_empty(), "{twice:?}");
}
