//! A volume, written the way a node writes a `ConfigMap` or a Secret.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

/// Puts `files` in a new hidden folder, and swaps the `..data` link to it in one step.
pub fn project(volume: &Path, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) {
    fs::create_dir_all(volume).unwrap();
    let version = tempfile::Builder::new().prefix("..2030_").tempdir_in(volume).unwrap().keep();
    for (name, content) in files {
        fs::write(version.join(name.as_ref()), content).unwrap();
    }
    let old_version = fs::canonicalize(volume.join("..data"));
    symlink(version.file_name().unwrap(), volume.join("..data_tmp")).unwrap();
    fs::rename(volume.join("..data_tmp"), volume.join("..data")).unwrap();

    for name in files.iter().map(|(name, _)| name.as_ref()).filter(|name| !volume.join(name).exists()) {
        symlink(Path::new("..data").join(name), volume.join(name)).unwrap();
    }
    for dangling in fs::read_dir(volume).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.exists()) {
        fs::remove_file(dangling).unwrap();
    }
    if let Ok(old_version) = old_version {
        fs::remove_dir_all(old_version).unwrap();
    }
}
