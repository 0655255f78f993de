//! Holds the fast, lenient and strict readers against each other, on any bytes.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // Small pieces make a short text take the path on which threads share a long one.
    let piece_bytes = [24, 100, 1 << 20][text.len() % 3];
    fishking::assert_readers_agree(text, piece_bytes);
});
