//! Tracks a run's progress, and shows it as a bar on a terminal.
//!
//! Workers only increment a counter. The bar is drawn by `tick`, so they never wait for its lock or
//! for the terminal.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crossbeam_utils::CachePadded;
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use parking_lot::Mutex;

use super::report::ProgressSink;

/// The progress of the current activity.
#[derive(Default)]
pub struct Progress {
    /// This is `None` if no bar is shown.
    bar: Option<ProgressBar>,
    showing: AtomicBool,
    done: CachePadded<AtomicU64>,
    /// The total number of items, and the plural noun for them.
    goal: Mutex<Option<(u64, String)>>,
    /// Whether the bar counts the seconds of one case rather than items.
    by_second: AtomicBool,
    /// The progress of some long case, as `second << 32 | seconds`. It is reset to 0 once it has
    /// been shown.
    latest_second: AtomicU64,
}

impl Progress {
    pub fn new(wanted: bool) -> Self {
        let bar = (wanted && !ProgressDrawTarget::stderr().is_hidden()).then(ProgressBar::hidden);
        Progress { bar, ..Progress::default() }
    }

    fn show(&self, length: u64, caption: &str) {
        self.done.store(0, Relaxed);
        let Some(bar) = &self.bar else { return };
        let template = format!("{{wide_bar:.cyan}} {caption}");
        // The rate is unknown until the first item has finished.
        let pace = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let rate = state.per_sec();
            if state.pos() > 0 && rate > 0.0 {
                let digits = if rate < 10.0 { 2 } else { 0 };
                _ = write!(out, ", {rate:.digits$}/s, {:#} left", HumanDuration(state.eta()));
            }
        };
        if let Ok(style) = ProgressStyle::with_template(&template) {
            bar.set_style(style.with_key("pace", pace));
        }
        bar.reset();
        bar.set_message("");
        bar.set_length(length);
        if !self.showing.swap(true, Relaxed) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.tick();
    }

    /// Describes the progress, as in "12 of 300 files".
    pub fn how_far(&self) -> Option<String> {
        let (total, units) = self.goal.lock().clone()?;
        Some(format!("{} of {total} {units}", self.done.load(Relaxed)))
    }

    /// Draws the bar.
    pub fn tick(&self) {
        if let Some(bar) = self.bar.as_ref().filter(|_| self.showing.load(Relaxed)) {
            let latest = self.latest_second.swap(0, Relaxed);
            match [latest >> 32, latest & 0xffff_ffff] {
                [_, 0] => {}
                [second, of] if second < of => bar.set_message(format!(", second {second}/{of}")),
                _ => bar.set_message(""),
            }
            bar.set_position(self.done.load(Relaxed));
            bar.tick();
            self.park_cursor();
        }
    }

    /// Moves the cursor to the start of the line. At the bar's right end, the terminal's echo of
    /// Ctrl-C would wrap to the next line, and that line would be cleared instead of the bar.
    fn park_cursor(&self) {
        if self.showing.load(Relaxed) {
            let _ = std::io::stderr().write_all(b"\r");
        }
    }

    /// Takes the bar off the screen while something is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let Some(bar) = &self.bar else { return print() };
        let result = bar.suspend(print);
        self.park_cursor();
        result
    }
}

impl ProgressSink for Progress {
    fn begin(&self, total: usize, units: &str) {
        self.by_second.store(false, Relaxed);
        *self.goal.lock() = Some((total as u64, units.into()));
        self.show(total as u64, &format!("{{pos}}/{{len}} {units}{{pace}}{{msg}}"));
    }

    /// Starts counting files. For a single file, a bar appears only if its case turns out to be
    /// long.
    fn begin_files(&self, total: usize) {
        self.by_second.store(total == 1, Relaxed);
        if total > 1 {
            self.begin(total, "files");
        }
    }

    fn advance(&self) {
        if !self.by_second.load(Relaxed) {
            self.done.fetch_add(1, Relaxed);
        }
    }

    fn second(&self, second: u32, of: u32) {
        // Small cases pass too quickly to watch, and would only make the bar flicker.
        const MANY_SECONDS: u32 = 100;
        const NOTICEABLE: Duration = Duration::from_millis(100);
        let Some(bar) = &self.bar else { return };
        if !self.by_second.load(Relaxed) {
            if of > MANY_SECONDS && (second == of || self.latest_second.load(Relaxed) == 0) {
                self.latest_second.store(u64::from(second) << 32 | u64::from(of), Relaxed);
            }
            return;
        }
        if bar.length() != Some(of.into()) {
            if bar.length().is_none() && bar.elapsed() < NOTICEABLE {
                return;
            }
            // The early seconds have most of the sharks, so an estimate of the time left would be
            // far too high.
            *self.goal.lock() = Some((of.into(), "seconds of the case".into()));
            self.show(of.into(), "second {pos}/{len}, {elapsed} so far");
        }
        self.done.store(second.into(), Relaxed);
    }

    fn begin_timed(&self, time: Duration, activity: &str) {
        self.show(
            time.as_millis() as u64,
            &format!("{activity}: {{msg}}, {{elapsed}} of {}s", time.as_secs_f64()),
        );
    }

    fn runs_so_far(&self, elapsed: Duration, runs: usize) {
        self.done.store(elapsed.as_millis() as u64, Relaxed);
        if let Some(bar) = &self.bar {
            bar.set_message(crate::solver::escape::counted(runs, "run"));
            self.park_cursor();
        }
    }

    fn end(&self) {
        *self.goal.lock() = None;
        if let Some(bar) = self.bar.as_ref().filter(|_| self.showing.swap(false, Relaxed)) {
            bar.finish_and_clear();
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
    }
}
