//! What a benchmark found, as it is printed and saved. These keys are promised: add, but never
//! rename.

use serde::{Deserialize, Serialize};

/// The objects that are read back from a saved benchmark. A key that an older release lacks is an
/// `Option`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Saved {
    Machine(Machine),
    Timing(Timing),
    #[serde(other)]
    Other,
}

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    /// Those that this process may use.
    pub cores: usize,
    pub vectors: String,
    pub os: String,
    pub version: String,
    pub label: Option<String>,
    pub date: Option<String>,
    pub memory_bytes: Option<u64>,
    pub physical_cores: Option<usize>,
    pub logical_cores: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    pub workload: String,
    pub engine: String,
    pub threads: usize,
    pub median_seconds: f64,
    pub files_per_second: f64,
    pub speedup: f64,
    pub efficiency: f64,
    pub serial_share: Option<f64>,
    pub spread: f64,
    pub seconds: Vec<f64>,
    pub read_seconds: f64,
    pub files: usize,
    pub bytes: u64,
    pub megabytes_per_second: f64,
    pub noisy: bool,
    pub too_short: bool,
    pub repeats: Option<usize>,
}

#[derive(Serialize)]
pub struct Race {
    pub workload: String,
    pub threads: usize,
    pub seconds: f64,
    pub ratio: f64,
}
