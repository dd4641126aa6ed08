//! Files that hold keys, tokens or statuses.

use std::fs::OpenOptions;

/// Options that create a file which only its owner can read. On Windows, it inherits the rights of its folder.
pub(crate) fn options() -> OpenOptions {
    let options = &mut OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options.clone()
}
