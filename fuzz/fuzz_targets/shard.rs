#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| duelsim::fuzzing::shard(text));
