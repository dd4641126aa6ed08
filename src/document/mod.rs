//! Reads YAML and JSON as people save them.
