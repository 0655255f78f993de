//! The four official samples.

/// The samples' inputs, in canonical form.
pub const SAMPLES: [&str; 4] = [
    include_str!("../../../data/samples/1.in"),
    include_str!("../../../data/samples/2.in"),
    include_str!("../../../data/samples/3.in"),
    include_str!("../../../data/samples/4.in"),
];
