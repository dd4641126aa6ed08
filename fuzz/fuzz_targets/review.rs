#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| status_guard::fuzzing::review(input));
