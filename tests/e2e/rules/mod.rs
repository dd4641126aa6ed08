//! The rules, behind a real API server.
