//! Finds and reads the files that `--policy`, `--crd` and `check` name.
