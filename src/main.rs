//! The `status-guard` command.

/// A review makes many small allocations, which this serves faster than the system allocator does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    status_guard::cli::run(status_guard::RuleSet::built_in())
}
