//! One workload's timings, as a table or JSON, with any doubts about them.

use serde_json::json;

use super::console::Console;
use crate::bench::statistics::Scaling;
use crate::bench::{Baseline, Timing};
use crate::escape::{counted, escape};

pub struct Report<'a> {
    pub workload: &'a str,
    pub baseline: &'a Baseline,
    /// By rising number of threads.
    pub timings: &'a [Timing],
}

impl Report<'_> {
    pub fn scalings(&self) -> Vec<(usize, Scaling)> {
        let point = |timing: &Timing| (timing.threads, timing.solving.median());
        self.timings
            .iter()
            .map(|timing| (timing.threads, Scaling::new(point(&self.timings[0]), point(timing))))
            .collect()
    }

    pub fn print(&self, console: &Console) {
        let (files, engine) = (self.baseline.results.len(), self.baseline.engines());
        let megabytes = self.baseline.bytes as f64 / 1e6;
        if !console.is_json() {
            let (name, files) = (escape(self.workload), counted(files, "file"));
            console.print(format_args!("\n{name}: {files}, {megabytes:.1} MB, engine {engine}"));
            console.print(format_args!(
                "threads      median  spread    files/s     MB/s  speed-up  efficiency   read only"
            ));
        }
        for (Timing { threads, solving, reading }, (_, scaling)) in
            self.timings.iter().zip(self.scalings())
        {
            let median = solving.median();
            let (file_rate, byte_rate) = (files as f64 / median, megabytes / median);
            if console.is_json() {
                console.print_json(&json!({
                    "type": "timing", "workload": self.workload, "engine": engine, "threads": threads,
                    "median_seconds": median, "files_per_second": file_rate, "speedup": scaling.speedup,
                    "efficiency": scaling.efficiency(), "serial_share": scaling.serial_share(),
                    "spread": solving.spread(), "seconds": solving.seconds(), "read_seconds": reading.median(),
                    "files": files, "bytes": self.baseline.bytes, "megabytes_per_second": byte_rate,
                    "noisy": solving.is_noisy(), "too_short": solving.is_too_short(),
                }));
            } else {
                console.print(format_args!(
                    "{threads:>7} {:>8.1} ms {:>7} {file_rate:>10.digits$} {byte_rate:>8.0} {:>8.2}× {:>10.0}% {:>8.1} ms",
                    median * 1e3,
                    format!("±{:.0}%", solving.spread() * 100.0),
                    scaling.speedup,
                    scaling.efficiency() * 100.0,
                    reading.median() * 1e3,
                    digits = usize::from(file_rate < 100.0),
                ));
            }
        }
        if let Some((threads, scaling)) =
            self.scalings().pop().filter(|_| self.timings[0].threads == 1 && !console.is_json())
            && let Some(share) = scaling.serial_share()
        {
            console
                .print(format_args!("serial share, from {threads} threads: {:.0}%", share * 100.0));
        }
        self.warn(console);
    }

    /// A user's command took `seconds` over the files that fishking took `timing` for.
    pub fn print_race(&self, console: &Console, timing: &Timing, seconds: f64) {
        let (threads, ratio) = (timing.threads, seconds / timing.solving.median());
        if console.is_json() {
            console.print_json(&json!({"type": "race", "workload": self.workload, "threads": threads, "seconds": seconds, "ratio": ratio}));
        } else {
            console.print(format_args!(
                "the command, {threads} at a time: {:.1} ms, {ratio:.1}× fishking's time",
                seconds * 1e3
            ));
        }
    }

    fn warn(&self, console: &Console) {
        let name = escape(self.workload);
        if self.timings.iter().any(|timing| timing.solving.is_too_short()) {
            console.warn(&format!(
                "{name}: runs under 20 ms are too short to trust; use more files, or --scale"
            ));
        } else if self.timings.iter().any(|timing| timing.solving.is_noisy()) {
            console.warn(&format!("{name}: the runs are noisy, with a spread over ±10%; stop other work, or raise --runs"));
        }
    }
}
