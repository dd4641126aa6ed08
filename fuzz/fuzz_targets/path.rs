#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| status_guard::fuzzing::path(input));
