//! What a result was measured on.

use std::num::NonZero;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// The processor's own name where the system tells it, and otherwise its architecture.
pub fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

/// The powers of two below `cores`, and `cores`.
pub fn usual_thread_counts(cores: usize) -> Vec<usize> {
    (0..usize::BITS)
        .map(|power| 1 << power)
        .take_while(|&count| count < cores)
        .chain([cores])
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sweep_ends_with_every_core() {
        assert_eq!(
            [1, 4, 6].map(super::usual_thread_counts),
            [vec![1], vec![1, 2, 4], vec![1, 2, 4, 6]]
        );
    }
}
