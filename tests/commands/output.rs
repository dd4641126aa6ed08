//! Formats, colour and exit codes.

use serde_json::json;

use crate::support::{Folder, Output, healthy, legacy, stale, widget};

#[test]
fn json_has_the_documented_keys_and_no_empty_ones() {
    let mut finding = Folder::new().with("a", stale("a")).run("check a -o json").json()["findings"][0].take();
    assert!(finding["message"].take().as_str().unwrap().contains("Ready"));
    let expected = json!({
        "rule": "stale-condition", "action": "Deny", "group": "example.test", "kind": "Widget", "namespace": "demo",
        "name": "a", "message": null, "count": 1, "file": "a", "line": 7, "path": "status.conditions[0]",
    });
    assert_eq!(finding, expected);
    assert_eq!(Folder::new().with("a", healthy("a")).run("check a -o json").json()["findings"], json!([]));
}

#[test]
fn fail_on_sets_the_mildest_action_that_fails() {
    let folder =
        Folder::new().with("warn", widget("a", "Odd", 2, 2)).with("repair", legacy("a")).with("deny", stale("a"));
    for (level, codes) in [("warn", [1, 1, 1]), ("Repair", [0, 1, 1]), ("deny", [0, 0, 1]), ("never", [0, 0, 0])] {
        let code = |file| folder.run(&format!("check {file} --fail-on {level}")).code;
        assert_eq!(["warn", "repair", "deny"].map(code), codes, "{level}");
    }
    assert_eq!(folder.run("check deny missing --fail-on never").code, 2);
}

#[test]
fn junit_has_a_case_for_each_finding_clean_object_and_error() {
    let folder = Folder::new().with("a", [healthy("a"), stale("b"), legacy("c")].join("---\n")).with("b", "[");
    let xml = folder.run("check a b -o junit --fail-on deny").stdout;
    assert!(xml.contains(r#"tests="4""#) && xml.contains(r#"failures="1" errors="1""#), "{xml}");
    assert!(xml.contains(r#"<testcase name="Widget demo/b: stale-condition" classname="a">"#), "{xml}");
}

#[test]
fn users_text_stays_text() {
    let text = r#""<b>&\e[2J\a\u202e\uFFFF]]>""#;
    let folder = Folder::new().with("a", legacy(text).replace("Checked", text).replace("Ready", text));
    for format in ["table", "junit"] {
        let mut command = folder.command(&format!("check a -o {format}"));
        let stdout = Output::of(command.env("CLICOLOR_FORCE", "1"), "").stdout;
        assert!(stdout.contains(r"\u{1b}[2J") && !stdout.contains("\u{1b}[2J"), "{stdout}");
        assert!(!stdout.contains(['\u{7}', '\u{202e}']), "{stdout}");
        assert!(format == "table" || !(stdout.contains("<b>") || stdout.contains('\u{FFFF}')), "{stdout}");
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::new().with("a", stale("a"));
    for line in ["check a", "explain"] {
        let is_coloured = |variables: &[&str]| {
            let output = Output::of(folder.command(line).envs(variables.iter().map(|name| (name, "1"))), "");
            output.stdout.contains('\u{1b}')
        };
        assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}

#[test]
fn tables_fit_the_terminal() {
    for width in [40, 80, 120] {
        let stdout = Output::of(Folder::new().command("explain").env("COLUMNS", width.to_string()), "").stdout;
        assert!(
            stdout.contains("stale-condition") && stdout.lines().all(|line| line.chars().count() <= width),
            "{stdout}"
        );
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_says_nothing() {
    let folder = Folder::new().with("a", stale("a"));
    for (line, code) in
        [("check a", 1), ("check a -o json", 1), ("check a -o junit", 1), ("explain", 0), ("completions zsh", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Output::of(folder.command(line).stdout(writer), "");
        assert_eq!((output.code, output.stderr.as_str()), (code, ""), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::new().with("a", healthy("a"));
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Output::of(folder.command("check a -o json").stdout(full), "").assert_error("cannot write to standard output");
}

#[cfg(target_os = "linux")]
#[test]
fn sarif_takes_no_more_memory_than_json() {
    use std::io::Read;

    let folder = Folder::new().with("a", format!("{}\n", crate::support::to_json(&stale("a"))).repeat(4000));
    let peak_kib = |format: &str| {
        let mut child = folder.command(&format!("check a -o {format}")).spawn().unwrap();
        // The peak can be read only while the process lives, and it lives until the last of its output is taken.
        let (mut stdout, mut peak) = (child.stdout.take().unwrap(), 0);
        while stdout.read(&mut [0; 4096]).unwrap() > 0 {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let now = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next());
            peak = now.map_or(peak, |it| it.parse::<u64>().unwrap());
        }
        assert_eq!(child.wait().unwrap().code(), Some(1));
        peak
    };
    let [json, sarif] = ["json", "sarif"].map(peak_kib);
    assert!(sarif > 0 && sarif < json + 10 * 1024, "{sarif} KiB, against {json} KiB");
}
