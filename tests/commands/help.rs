//! `explain`, `completions` and `--help`.

use crate::support::Folder;

#[test]
fn every_listed_rule_has_a_summary_and_a_page() {
    let folder = Folder::new();
    let list = folder.run("explain").stdout;
    let rows: Vec<_> = list.lines().filter(|line| line.starts_with(char::is_lowercase)).collect();
    assert!(rows.len() >= 23, "{list}");
    for row in rows {
        assert!(row.ends_with('.'), "{row}");
        let rule = row.split(' ').next().unwrap();
        let page = folder.run(&format!("explain {rule}")).stdout;
        assert!(page.starts_with(&format!("# {rule}\n")) && page.lines().count() > 5, "{page}");
    }
}

#[test]
fn a_misspelt_rule_gets_a_suggestion() {
    Folder::new().run("explain stale-conditions").assert_error("did you mean `stale-condition`?");
    Folder::new().run("audit --ignore generation-behnd").assert_error("did you mean `generation-behind`?");
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().run(&format!("completions {shell}")).stdout;
        assert!(["audit", "serve", "widen", "fail-on"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn help_has_examples() {
    for command in ["audit", "check", "report", "explain", "completions", "suggest", "exempt"] {
        let help = Folder::new().run(&format!("{command} --help")).stdout;
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("status-guard {command}")), "{help}");
    }
}

#[test]
fn without_a_cluster_the_cause_is_named() {
    for command in ["audit", "report"] {
        Folder::new().run(command).assert_error("kubeconfig");
    }
    Folder::new().run("audit --watch 30").assert_error("with a unit, such as 30s");
}

#[test]
fn help_fits_one_screen_and_lists_every_command_under_a_job() {
    let help = Folder::new().run("--help").stdout;
    assert!(help.lines().count() <= 24 && help.lines().all(|line| line.chars().count() <= 80), "{help}");
    let script = Folder::new().run("completions fish").stdout;
    let offered = script.lines().filter(|line| line.contains("needs_command\" -f -a"));
    let commands: Vec<_> = offered.map(|line| line.split('"').nth(3).unwrap()).filter(|it| *it != "help").collect();
    assert!(
        commands.len() >= 11 && commands.iter().all(|it| help.contains(&format!("\n  {it} "))),
        "{commands:?}: {help}"
    );
}

#[test]
fn the_short_help_of_serve_has_a_dozen_flags_and_the_long_one_has_all() {
    let flags = |line: &str| -> Vec<String> {
        let help = Folder::new().run(line).stdout;
        let rows = help.lines().filter(|row| row.starts_with("      --") || row.starts_with("  -"));
        rows.filter_map(|row| row.split(' ').find(|word| word.starts_with("--"))).map(str::to_owned).collect()
    };
    let (short, long) = (flags("serve -h"), flags("serve --help"));
    assert_eq!(short.iter().filter(|flag| *flag != "--help").count(), 12, "{short:?}");
    assert!(short.iter().all(|flag| long.contains(flag)) && short.iter().any(|flag| flag == "--mode"), "{short:?}");
    assert!(long.iter().any(|flag| flag == "--ca-secret") && long.len() > 36, "{long:?}");
}
