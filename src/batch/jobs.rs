//! The kinds of batch that the commands run: over files, over generated cases, and over runs of
//! someone's program.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::estimate::work_for;
use super::executor::{Batch, LIGHT_BYTES, Resources};
use super::read_ahead::ReadAhead;
use super::schedule::Weight;
use super::task::Task;
use crate::console::report::{Result, Sink};
use crate::console::system::{self, within_memory};
use crate::files::Entry;
use crate::files::naming::owners::Targets;
use crate::files::read::read_start;

/// Runs `job` on each input, with the sink's progress bar. An error goes to the sink in input
/// order.
///
/// `targets` has each input's answer files, if the job reads those too. `heap_bytes` measures a
/// result, so that the results that are waiting for delivery can be kept within a limit.
pub fn on_files<T: Send>(
    inputs: &[Entry],
    targets: &[Targets],
    sink: &dyn Sink,
    job: impl Fn(usize, Task) -> Result<T> + Sync,
    heap_bytes: impl Fn(&T) -> usize + Sync,
    mut deliver: impl FnMut(usize, T) -> ControlFlow<()> + Send,
) {
    sink.progress().begin_files(inputs.len());
    let read_ahead = ReadAhead::new(inputs, targets);
    let remaining = OnceLock::new();
    let open = |index: usize| {
        read_ahead.before(index);
        let mut task = Task::open(&inputs[index]);
        let weight = task.weight().filter(|weight| weight.bytes > LIGHT_BYTES).map(|weight| {
            task.defer();
            Weight {
                work_after: remaining.get_or_init(|| RemainingWork::of(inputs)).after(index),
                ..weight
            }
        });
        (task, weight)
    };
    let run = |index: usize, task: Task, threads: usize| {
        let result = within_memory(|| job(index, task.on(threads)));
        sink.progress().advance();
        let bytes = result.as_ref().map_or(0, &heap_bytes);
        (result.map_err(|error| error.or_in_file(&inputs[index].path)), bytes)
    };
    let mut deliver = |index: usize, result: Result<T>| match result {
        Ok(value) => deliver(index, value),
        Err(error) => {
            sink.error(&error);
            ControlFlow::Continue(())
        }
    };
    Batch::new(Resources::available(inputs.len() > 1), &open, &run, &mut deliver).run(inputs.len());
    sink.progress().end();
}

/// Like `on_files`, for a job that reads no answer file, and whose results are small or are all
/// kept anyway.
pub fn for_each_file<T: Send>(
    inputs: &[Entry],
    sink: &dyn Sink,
    job: impl Fn(usize, Task) -> Result<T> + Sync,
    mut deliver: impl FnMut(usize, T) + Send,
) {
    let deliver = |index: usize, result: T| {
        deliver(index, result);
        ControlFlow::Continue(())
    };
    on_files(inputs, &[], sink, job, |_| 0, deliver);
}

/// Runs `count` similar jobs, each of which needs at most `bytes` of memory. `job` is given its
/// index and its number of threads. It returns its result, and that result's heap bytes.
pub fn on_cases<T: Send>(
    count: usize,
    bytes: u64,
    job: impl Fn(usize, usize) -> (T, usize) + Sync,
    mut deliver: impl FnMut(usize, T) + Send,
) {
    let open = |index: usize| {
        let weight = Weight { bytes, work: bytes, work_after: bytes * (count - index - 1) as u64 };
        ((), (bytes > LIGHT_BYTES).then_some(weight))
    };
    let run = |index: usize, (), threads: usize| job(index, threads);
    let mut deliver = |index: usize, result: T| {
        deliver(index, result);
        ControlFlow::Continue(())
    };
    let resources = Resources::available(count > 1 && bytes > LIGHT_BYTES);
    Batch::new(resources, &open, &run, &mut deliver).run(count);
}

/// Maps the items in parallel and within the memory budget. Each call needs at most `bytes`.
pub fn map<'a, I: Sync, T: Send>(
    items: &'a [I],
    bytes: u64,
    job: impl Fn(&'a I) -> T + Sync,
) -> Vec<T> {
    let mut results = Vec::with_capacity(items.len());
    let keep = |_, result: T| results.push(result);
    on_cases(items.len(), bytes, |index, _| (job(&items[index]), 0), keep);
    results
}

/// Runs `count` jobs that each run someone's program. Such a job is slow, and needs many
/// descriptors. The first error of a job ends the batch.
pub fn on_programs<T: Send>(
    count: usize,
    job: impl Fn(usize) -> Result<T> + Sync,
    mut deliver: impl FnMut(usize, T) -> ControlFlow<()> + Send,
) -> Result<()> {
    let threads = rayon::current_num_threads().min(system::max_open_jobs());
    let resources = Resources { threads, budget: 0, max_chunk: 1, max_backlog: 1 << 20 };
    let run = |index: usize, (), _| (job(index), 0);
    let mut outcome = Ok(());
    let mut deliver = |index: usize, result: Result<T>| match result {
        Ok(value) => deliver(index, value),
        Err(error) => {
            outcome = Err(error);
            ControlFlow::Break(())
        }
    };
    Batch::new(resources, &|_| ((), None), &run, &mut deliver).run(count);
    outcome
}

/// Estimates how much work follows each input. It is made only once a heavy job has come up. In a
/// long list it samples evenly spaced files, since looking at a tiny file costs as much as solving
/// it.
struct RemainingWork {
    stride: usize,
    /// The work from each sampled file to the end of the list.
    totals: Vec<u64>,
}

impl RemainingWork {
    fn of(inputs: &[Entry]) -> RemainingWork {
        const MAX_SAMPLES: usize = 256;
        /// Opening a file takes as long as solving this much text.
        const PER_FILE: u64 = 1000;
        const HEADER_BYTES: usize = 32;
        let stride = inputs.len().div_ceil(MAX_SAMPLES);
        let mut totals = vec![0];
        for input in inputs.iter().step_by(stride).rev() {
            let length = input.volume.length(&input.path).unwrap_or(0);
            // A pipe has no length, and reading from it would take the bytes away from its job.
            let start = if length > 0 { read_start(input, HEADER_BYTES).ok() } else { None };
            let work = PER_FILE + work_for(&start.unwrap_or_default(), length);
            totals.push(totals[totals.len() - 1] + stride as u64 * work);
        }
        totals.reverse();
        RemainingWork { stride, totals }
    }

    fn after(&self, index: usize) -> u64 {
        let [from, to] = [0, 1].map(|next| self.totals[index / self.stride + next]);
        from - (from - to) * (1 + index % self.stride) as u64 / self.stride as u64
    }
}
