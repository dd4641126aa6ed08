//! The `status-guard` command.

fn main() -> std::process::ExitCode {
    status_guard::cli::run()
}
