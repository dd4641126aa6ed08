//! Commands that judge files and clusters, and print findings.
