//! A control plane and a guard for each test.
