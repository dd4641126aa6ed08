//! The command line.

mod files;
mod inspect;
mod operate;

/// Runs the `status-guard` command line.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
