//! The chart, its certificates and its behaviour under faults.
