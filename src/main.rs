//! The `status-guard` command.

fn main() -> std::process::ExitCode {
    status_guard::cli::run(status_guard::RuleSet::built_in())
}
