//! `audit`, `report` and the CI gate.
