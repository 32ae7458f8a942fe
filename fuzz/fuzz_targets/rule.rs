#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| duelsim::fuzzing::rule(text));
