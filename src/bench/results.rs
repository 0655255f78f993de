//! A benchmark's results, as they are printed and saved. These keys are promised to users, so add
//! keys but never rename one.

use serde::{Deserialize, Serialize};

/// The objects that are read back from a saved benchmark. A key that an older release did not write
/// is an `Option`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Saved {
    Machine(Machine),
    Timing(Timing),
    #[serde(other)]
    Other,
}

/// The machine that a benchmark ran on.
#[derive(Default, Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    /// The number of logical cores that this process may use.
    pub cores: usize,
    pub vectors: String,
    pub os: String,
    pub version: String,
    pub label: Option<String>,
    pub date: Option<String>,
    /// The machine's memory, or a container's limit if that is lower.
    pub memory_bytes: Option<u64>,
    /// The number of physical cores behind `cores`.
    pub physical_cores: Option<usize>,
    pub logical_cores: Option<usize>,
    /// The number of physical cores that are of a slower kind.
    pub efficiency_cores: Option<usize>,
    /// A container's CPU limit, in cores, and its memory limit.
    pub cpu_limit: Option<f64>,
    pub memory_limit_bytes: Option<u64>,
    /// The processor's family and model. On Arm, these are the numbers of the implementer and of
    /// the part.
    pub cpu_family: Option<u32>,
    pub cpu_model: Option<u32>,
    /// The sizes of the data caches that one core has or shares.
    pub l1_bytes: Option<u64>,
    pub l2_bytes: Option<u64>,
    pub l3_bytes: Option<u64>,
}

/// The timing of one workload at one thread count.
#[derive(Clone, Default, Serialize, Deserialize)]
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
    /// The times of the runs, sorted.
    pub seconds: Vec<f64>,
    pub read_seconds: f64,
    pub files: usize,
    pub bytes: u64,
    pub megabytes_per_second: f64,
    pub noisy: bool,
    pub too_short: bool,
    pub repeats: Option<usize>,
    /// The times of the runs, in the order in which they ran.
    pub run_seconds: Option<Vec<f64>>,
    /// The CPU usage, where 1.0 is one core kept busy.
    pub cpu_usage: Option<f64>,
    /// The 95% confidence interval of the median. It is absent if there are too few runs.
    pub interval: Option<[f64; 2]>,
    /// The fraction by which the later runs were slower than the earlier ones, if that is
    /// significant.
    pub drift: Option<f64>,
    /// Whether other work took cores that these threads needed.
    pub busy: Option<bool>,
    /// What the threads ran on, if they did not each have a full core.
    pub note: Option<String>,
    pub stages: Option<Stages>,
    /// In a comparison, the number of benchmarks that were pooled into this timing.
    #[serde(skip)]
    pub pooled: usize,
}

/// Each stage's share of the total time of all threads. The shares add up to 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stages {
    pub find: f64,
    pub read: f64,
    pub parse: f64,
    pub solve: f64,
    pub idle: f64,
}

/// The score, in millions of sharks per second. It is the geometric mean of the two scored
/// workloads.
#[derive(Clone, Copy, Serialize)]
pub struct BenchScore {
    /// The scores on one thread and on every core. Each is absent if that thread count was not
    /// tried.
    pub single: Option<f64>,
    pub multi: Option<f64>,
    /// The 95% confidence interval of each score. It is absent if there are too few runs.
    pub single_interval: Option<[f64; 2]>,
    pub multi_interval: Option<[f64; 2]>,
    /// The number of benchmarks behind each score.
    pub single_runs: usize,
    pub multi_runs: usize,
    /// The speed-up of `multi` over `single`, and that as a share of the ideal speed-up.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    pub threads: usize,
    pub scale: usize,
    /// Whether any timing behind the score is unreliable.
    pub doubtful: bool,
}

/// The time of someone's program on a workload, compared with fishking's.
#[derive(Serialize)]
pub struct Race {
    pub workload: String,
    pub threads: usize,
    pub seconds: f64,
    pub ratio: f64,
}
